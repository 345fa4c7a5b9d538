package io.cuboid.spi.change;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.vector.Batch;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source's committed changes, in order, for change data capture. Safe for any number of threads.
 *
 * <p>An error of SQLState class 08 is transient. One that is {@link
 * io.cuboid.spi.error.SqlState#WRONG_STATE} means that the log no longer shows all that happened to
 * the rows.
 */
public interface ChangeLog {
  /** One thread's reader of the log. */
  interface Reader extends AutoCloseable {
    /** The next entry, or null if none came in time. A quiet log repeats its last boundary. */
    @Nullable ChangeEvent next(Duration timeout);

    @Override
    void close();
  }

  /** Takes a batch, which is valid only during the call, with the position of its scan. */
  interface Rows {
    void accept(int scan, Batch batch);
  }

  /** A sentence for each reason why the log could not show every change of these columns. */
  List<String> obstacles(List<Plan.Scan> scans);

  /** The fields of each key that the server keeps unique, the primary one first. */
  List<List<Integer>> uniqueKeys(Table table);

  /**
   * The server's own name for the type of each column of a scan, with its digits if the column has
   * lost some after the point, and then any charset's.
   */
  List<String> declaredTypes(Plan.Scan scan);

  /** Reads the tables as they all were at one moment, and returns that moment. */
  LogPosition snapshot(List<Plan.Scan> scans, Rows rows, Cancellation cancellation);

  LogPosition end();

  Reader read(List<Plan.Scan> scans, LogPosition from);

  /**
   * The address and credentials by which another system, such as Flink, reaches the same server.
   */
  ServerLogin login();

  /** A table in the source, which need not exist yet, for a job of {@code owner} to fill. */
  SinkTable sinkTable(String table, String owner);
}
