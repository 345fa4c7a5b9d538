package io.cuboid.jdbc;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.jdbc.catalog.MetadataRows;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Runs SQL text. One thread uses it, while any other may cancel or close it. */
class CuboidStatement extends AvaticaStatement {
  final CuboidConnection owner;

  private final WarningChain warnings = new WarningChain();
  private final List<String> batch = new ArrayList<>();
  private volatile @Nullable StatementExecution execution;
  private int timeoutSeconds;
  private boolean poolable;

  CuboidStatement(CuboidConnection owner, Meta.@Nullable StatementHandle handle)
      throws SQLException {
    super(
        owner,
        handle,
        ResultSet.TYPE_FORWARD_ONLY,
        ResultSet.CONCUR_READ_ONLY,
        ResultSet.HOLD_CURSORS_OVER_COMMIT);
    this.owner = owner;
    updateCount = -1;
    super.setFetchDirection(ResultSet.FETCH_FORWARD);
  }

  static void checkSql(@Nullable String sql) throws SQLException {
    if (sql == null) {
      throw SqlExceptions.of(SqlState.BAD_ARGUMENT, "The SQL text is null");
    }
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(sql, ExpectedResult.EITHER);
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    run(sql, ExpectedResult.ROWS);
    return getResultSet();
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    run(sql, ExpectedResult.COUNT);
    return updateCount;
  }

  /** Runs text that came with the call. */
  boolean run(String sql, ExpectedResult expected) throws SQLException {
    checkSql(sql);
    return run(
        cancellation ->
            owner.session().execute(sql, List.of(), expected, maxRowCount, cancellation));
  }

  /** Replaces the current result with a statement's, and tells whether it is rows. */
  final boolean run(Function<Cancellation, Result> statement) throws SQLException {
    StatementExecution started = start();
    Result result = started.await(statement);
    if (result instanceof Result.Count count) {
      updateCount = report(count);
      return false;
    }
    open((Result.Rows) result, started);
    return true;
  }

  /** Passes a write's warnings on, and returns its rows. */
  final long report(Result.Count count) {
    count.warnings().forEach(warnings::add);
    return count.rows();
  }

  /** Makes rows that are already at hand the current result. */
  final CuboidResultSet show(Result.Rows rows) throws SQLException {
    return open(rows, start());
  }

  final synchronized StatementExecution start() throws SQLException {
    checkOpen();
    discardResult();
    warnings.clear();
    StatementExecution started = owner.newExecution(timeoutSeconds);
    execution = started;
    return started;
  }

  private CuboidResultSet open(Result.Rows rows, StatementExecution started) throws SQLException {
    try {
      RowCursor cursor = new RowCursor(rows, started, warnings::add);
      synchronized (this) {
        CuboidResultSet results = new CuboidResultSet(this, cursor);
        openResultSet = results;
        return results;
      }
    } catch (SQLException | RuntimeException e) {
      rows.close();
      throw SqlExceptions.translate(e);
    }
  }

  private synchronized void discardResult() {
    // Under closeOnCompletion, only the caller's own closing of a result set closes the statement.
    boolean wanted = closeOnCompletion;
    closeOnCompletion = false;
    if (openResultSet != null) {
      openResultSet.close();
    }
    closeOnCompletion = wanted;
    openResultSet = null;
    updateCount = -1;
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    checkOpen();
    if (current == KEEP_CURRENT_RESULT) {
      throw SqlExceptions.unsupported("Keeping several results of one statement open");
    }
    discardResult();
    return false;
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    checkSql(sql);
    batch.add(sql);
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  /** Each statement commits by itself, and the first that fails ends the batch. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    StatementExecution started = start();
    long[] counts = new long[batch.size()];
    int done = 0;
    try {
      for (String sql : batch) {
        Result result =
            started.await(
                cancellation ->
                    owner.session().execute(sql, List.of(), ExpectedResult.COUNT, 0, cancellation));
        counts[done++] = report((Result.Count) result);
      }
      return counts;
    } catch (SQLException e) {
      throw batchFailure(e, Arrays.copyOf(counts, done));
    } finally {
      batch.clear();
    }
  }

  static BatchUpdateException batchFailure(SQLException cause, long[] counts) {
    return new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, counts, cause);
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must never wait for the statement.
  public void cancel() throws SQLException {
    checkOpen();
    stopWork();
  }

  @Override
  protected void close_() {
    if (openResultSet == null) {
      stopWork();
    }
    super.close_();
  }

  private void stopWork() {
    StatementExecution current = execution;
    if (current != null) {
      current.cancel();
    }
  }

  @Override
  protected final void checkOpen() throws SQLException {
    owner.checkOpen();
    if (closed) {
      throw SqlExceptions.of(SqlState.WRONG_STATE, "The statement is closed");
    }
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return timeoutSeconds;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    SqlExceptions.checkNotNegative("The timeout", seconds);
    timeoutSeconds = seconds;
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    SqlExceptions.checkNotNegative("The most rows", rows);
    super.setLargeMaxRows(rows);
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    SqlExceptions.checkNotNegative("The fetch size", rows);
    super.setFetchSize(rows);
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    checkOpen();
    if (bytes != 0) {
      throw SqlExceptions.unsupported("Cutting values short");
    }
  }

  /** Escapes are part of the grammar, and no valid SQL reads differently without them. */
  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    checkOpen();
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return poolable;
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    checkOpen();
    this.poolable = poolable;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warnings.first();
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warnings.clear();
  }

  /** Always empty, since no column generates its values. */
  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return owner.show(MetadataRows.none(List.of()));
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return execute(sql);
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeLargeUpdate(sql);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlExceptions.unwrap(this, type);
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    throw SqlExceptions.unsupported("A generated key");
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    throw SqlExceptions.unsupported("A generated key");
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    throw SqlExceptions.unsupported("A generated key");
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    throw SqlExceptions.unsupported("A generated key");
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    throw SqlExceptions.unsupported("A generated key");
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    throw SqlExceptions.unsupported("A generated key");
  }

  @Override
  public void setCursorName(String name) throws SQLException {
    throw SqlExceptions.unsupported("A named cursor");
  }
}
