package io.cuboid.spi.source;

import io.cuboid.spi.change.ChangeLog;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.scan.ScanHandle;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/**
 * A connector: a schema of tables, and the means to read them. Safe for any number of threads.
 *
 * <p>A query looks its tables up, offers any number of plans for pushdown, and opens the {@link
 * ScanHandle} of the ones it settles on.
 */
public interface Source extends AutoCloseable {
  /** The source of a table. A cube or a view has none, so planning must have expanded it first. */
  static Source of(Table table) {
    if (table instanceof SourceTable provided) {
      return provided.source();
    }
    throw new IllegalStateException(table.qualifiedName() + " was not expanded");
  }

  List<String> tableNames();

  /** A table as it is now, by its name in any case. */
  Optional<SourceTable> table(String name);

  /** How a table was understood, if it is a file. Fails where {@link #table} would. */
  default Optional<FileSummary> file(String table) {
    return Optional.empty();
  }

  /** The zone in which its instants are shown as timestamps. */
  default ZoneId zone() {
    return ZoneOffset.UTC;
  }

  /**
   * Whether its timestamps are in {@link #zone}. If not, they are taken to be in the database's.
   */
  default boolean hasZone() {
    return false;
  }

  /** Functions that stand for a table in FROM, such as {@code read_csv}. */
  default List<TableFunction> tableFunctions() {
    return List.of();
  }

  /**
   * Whether the source can compute a plan over its own tables with Cuboid's meaning. It must take a
   * bare {@link Plan.Scan} exactly, and may decline anything else. An offer reads no rows and
   * changes nothing.
   *
   * <p>Offers grow from the scans upwards, a filter, join or aggregate at a time. Last may come a
   * projection that only chooses columns, and then a limit with or without a sort. Each conjunct of
   * a filter is offered alone before the accepted ones are offered together.
   */
  PushdownResult offer(Plan plan);

  /** False if it declines every aggregation, so that the planner need not look for one. */
  default boolean mayAggregate() {
    return true;
  }

  /** The rows of a read-only query in the source's own dialect, if it has one. */
  default Optional<SourceTable> nativeQuery(String query) {
    return Optional.empty();
  }

  /** Whether the source can run a whole query, in its order, over other sources' tables too. */
  default PushdownResult offerAsEngine(Plan plan) {
    return new PushdownResult.Declined("only a Trino or Spark source can be an engine");
  }

  /** Its log of changes, if it has one that wide tables can follow. */
  default Optional<ChangeLog> changeLog() {
    return Optional.empty();
  }

  @Override
  default void close() {}
}
