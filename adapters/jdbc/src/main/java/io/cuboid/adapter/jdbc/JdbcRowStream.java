package io.cuboid.adapter.jdbc;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.RowStream;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a SELECT over a session of its own. */
final class JdbcRowStream implements RowStream {
  private static final Set<Type> UNBOUNDED = Set.of(Type.VARCHAR, Type.VARBINARY);

  private final JdbcScan select;
  private final ScanContext context;
  private final JdbcSessionPool sessions;
  private final JdbcSession session;
  private final Cancellation.Registration registration;
  private volatile @Nullable Statement statement;
  private @Nullable ResultSet rows;
  private final BatchBuilder batch;
  private final @Nullable FetchSize fetchSize;
  private boolean complete;
  private boolean serverGaveUp;

  JdbcRowStream(JdbcScan select, ScanContext context) {
    this.select = select;
    this.context = context;
    batch = newBatch(select);
    Dialect dialect = select.source().dialect();
    fetchSize =
        dialect.features().contains(DialectFeature.RESIZES_FETCHES)
                && select.outputs().stream()
                    .anyMatch(output -> UNBOUNDED.contains(output.column().type()))
            ? new FetchSize(dialect.fetchRows())
            : null;
    sessions = select.source().sessions();
    session = sessions.borrow(context.cancellation());
    registration = context.cancellation().whenCancelled(session::abort);
  }

  @Override
  public @Nullable Batch next() {
    context.cancellation().check();
    if (complete) {
      return null;
    }
    try {
      complete = session.run(sessions.queryTimeout(), this::fill);
    } catch (SQLException e) {
      context.cancellation().check();
      serverGaveUp = !JdbcSessionPool.isTimeout(e);
      throw SqlState.OUT_OF_RANGE.code().equals(e.getSQLState())
          ? SqlState.OUT_OF_RANGE.error("In " + select.tableNames() + ", " + e.getMessage(), e)
          : sessions.failure(e);
    } catch (CuboidException e) {
      throw e.state().error("In " + select.tableNames() + ", " + e.getMessage(), e);
    }
    return batch.size() == 0 ? null : batch.build();
  }

  @Override
  public void close() {
    registration.close();
    if (complete && !context.cancellation().isCancelled()) {
      sessions.release(session);
    } else if (serverGaveUp) {
      // The connection is discarded without a KILL, since after a restart its id may be another's.
      sessions.discard(session);
    } else {
      session.abandon(statement);
    }
  }

  private ResultSet send(Connection connection) throws SQLException {
    for (Plan.Scan scan : select.scans()) {
      if (!((JdbcTable) scan.table()).stillHas(scan.fields(), connection)) {
        throw SqlState.SOURCE_FAILED.error("the columns have changed; run the statement again");
      }
    }
    Statement sent = JdbcStatements.create(connection);
    statement = sent;
    int first = fetchSize == null ? select.source().dialect().fetchRows() : fetchSize.rows();
    JdbcStatements.ifSupported(() -> sent.setFetchSize(first));
    if (select.maxRows() > 0) {
      // Cuboid applies a limit again, so a driver may ignore this.
      JdbcStatements.ifSupported(() -> sent.setMaxRows(select.maxRows()));
    }
    return sent.executeQuery(select.sql());
  }

  /** Reads the next batch, and returns whether the reply has ended. */
  private boolean fill(Connection connection) throws SQLException {
    if (rows == null) {
      rows = send(connection);
    }
    batch.clear();
    if (fill(batch, rows, select.outputs(), context.batchRows(), fetchSize)) {
      return false;
    }
    Statement ended = Objects.requireNonNull(statement);
    select.source().dialect().requireComplete(ended);
    ended.close();
    return true;
  }

  /** Appends rows until a batch is full, and returns whether there may be more. */
  static boolean fill(
      BatchBuilder batch,
      ResultSet rows,
      List<ResultColumnReader> outputs,
      int maxRows,
      @Nullable FetchSize fetchSize)
      throws SQLException {
    long bytes = batch.usedBytes();
    while (!batch.isFull(maxRows)) {
      if (!rows.next()) {
        return false;
      }
      for (int index = 0; index < outputs.size(); index++) {
        outputs.get(index).read(rows, batch.column(index));
      }
      batch.endRow();
      if (fetchSize != null) {
        long before = bytes;
        bytes = batch.usedBytes();
        if (fetchSize.count(bytes - before)) {
          rows.setFetchSize(fetchSize.rows());
        }
      }
    }
    return true;
  }

  private static BatchBuilder newBatch(JdbcScan select) {
    return new BatchBuilder(
        select.outputs().stream().map(output -> output.column().type()).toList(), 0);
  }
}
