package io.cuboid.jdbc;

import io.cuboid.jdbc.catalog.ProductInfo;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;

/**
 * A {@link Meta} that runs no statements. Avatica's way of running them boxes every row into a
 * frame and carries neither warnings nor a cancellation, so statements call their {@code
 * DriverSession} themselves. It inherits the listings that are always empty, such as those of keys
 * and indexes.
 */
final class ListingOnlyMeta extends MetaImpl {
  private final AtomicInteger statements = new AtomicInteger();

  ListingOnlyMeta(AvaticaConnection connection) {
    super(connection);
  }

  @Override
  public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle handle) {
    return ProductInfo.PROPERTIES;
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle handle) {
    return new StatementHandle(handle.id, statements.incrementAndGet(), null);
  }

  @Override
  public void closeStatement(StatementHandle handle) {}

  private static CuboidException bypassed() {
    return SqlState.NOT_SUPPORTED.error("Statements do not run through Avatica's Meta");
  }

  @Override
  public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRows) {
    throw bypassed();
  }

  @Override
  @SuppressWarnings("deprecation")
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
    throw bypassed();
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, int frameRows, PrepareCallback callback) {
    throw bypassed();
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> batch) {
    throw bypassed();
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> batch) {
    throw bypassed();
  }

  @Override
  @SuppressWarnings("deprecation")
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, long maxRows) {
    throw bypassed();
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, int frameRows) {
    throw bypassed();
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int frameRows) {
    throw bypassed();
  }

  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    throw bypassed();
  }

  @Override
  public void commit(ConnectionHandle handle) {
    throw bypassed();
  }

  @Override
  public void rollback(ConnectionHandle handle) {
    throw bypassed();
  }
}
