package io.cuboid.jdbc;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.Session;
import io.cuboid.jdbc.catalog.MetadataLister;
import io.cuboid.jdbc.catalog.MetadataRequest;
import io.cuboid.jdbc.session.DriverSession;
import io.cuboid.jdbc.session.LocalSession;
import io.cuboid.spi.error.SqlState;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.DatabaseMetaData;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.ShardingKey;
import java.sql.Struct;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** A JDBC connection over a session, which is in this process or on a server. */
final class CuboidConnection extends AvaticaConnection {
  private final DriverSession session;
  private final WarningChain warnings = new WarningChain();
  private final ClientInfo clientInfo;
  // Its thread starts with the first timeout.
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, CuboidConnection::timerThread);
  private final AtomicBoolean closed = new AtomicBoolean();

  CuboidConnection(
      UnregisteredDriver driver, AvaticaFactory factory, String url, DriverSession session) {
    // Avatica is shown no properties, so none of its own can change an answer.
    super(driver, factory, url, new Properties());
    this.session = session;
    clientInfo = new ClientInfo(session, warnings::add);
    timer.setRemoveOnCancelPolicy(true);
  }

  private static Thread timerThread(Runnable work) {
    Thread thread = new Thread(work, "cuboid-timeout");
    thread.setDaemon(true);
    return thread;
  }

  DriverSession session() {
    return session;
  }

  /** The zone in which an instant becomes a TIMESTAMP, and back. */
  ZoneId zone() {
    return session.timeZone();
  }

  /** A metadata listing. Whatever it has to leave out becomes a warning on this connection. */
  ResultSet list(MetadataRequest listing) throws SQLException {
    Result.Rows rows = SqlExceptions.guard(() -> session.list(listing));
    rows.warnings().forEach(warnings::add);
    return show(rows);
  }

  /** A result set for rows that come from no statement of the caller's, such as metadata. */
  ResultSet show(Result.Rows rows) throws SQLException {
    CuboidStatement holder = new CuboidStatement(this, null);
    holder.closeOnCompletion();
    return holder.show(rows);
  }

  StatementExecution newExecution(int timeoutSeconds) {
    return new StatementExecution(timer, timeoutSeconds);
  }

  @Override
  protected void checkOpen() throws SQLException {
    if (closed.get()) {
      throw SqlExceptions.of(SqlState.CONNECTION_CLOSED, "The connection is closed");
    }
  }

  @Override
  public boolean isClosed() {
    return closed.get() || session.isLost();
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    SqlExceptions.checkNotNegative("The timeout", seconds);
    return !closed.get() && session.answersWithin(Duration.ofSeconds(seconds));
  }

  @Override
  public void close() throws SQLException {
    abort(Runnable::run);
  }

  @Override
  public void abort(@Nullable Executor executor) throws SQLException {
    if (executor == null) {
      throw SqlExceptions.of(SqlState.BAD_ARGUMENT, "The executor is null");
    }
    if (closed.compareAndSet(false, true)) {
      SqlExceptions.run(() -> executor.execute(this::release));
    }
  }

  private void release() {
    try (session) {
      statementMap.values().forEach(statement -> ((CuboidStatement) statement).close_());
    } finally {
      timer.shutdownNow();
    }
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    SqlExceptions.checkNotNegative("The timeout", milliseconds);
    super.setNetworkTimeout(executor, milliseconds);
    session.setNetworkTimeout(Duration.ofMillis(milliseconds));
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return CheckedProxy.of(
        DatabaseMetaData.class,
        metaData,
        (method, arguments) -> {
          if (method.getReturnType() == ResultSet.class) {
            checkOpen();
          }
        });
  }

  @Override
  public AvaticaStatement createStatement(int type, int concurrency, int holdability)
      throws SQLException {
    checkResultKind(type, concurrency);
    return new CuboidStatement(this, null);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkResultKind(type, concurrency);
    CuboidStatement.checkSql(sql);
    return new CuboidPreparedStatement(this, SqlExceptions.guard(() -> session.prepare(sql)));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    return prepareCall(sql, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    return prepareCall(sql, type, concurrency, getHoldability());
  }

  /** Procedures answer with rows, so a call needs nothing that a prepared statement lacks. */
  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return CheckedProxy.of(
        CallableStatement.class,
        prepareStatement(sql, type, concurrency, holdability),
        (method, arguments) -> {
          if (method.getDeclaringClass() == CallableStatement.class) {
            throw SqlExceptions.unsupported("A named or OUT parameter (" + method.getName() + ")");
          }
        });
  }

  private void checkResultKind(int type, int concurrency) throws SQLException {
    checkOpen();
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      warnings.add("Result sets are forward-only and read-only, whatever is asked for");
    }
  }

  /** The parser reads JDBC's escapes itself. */
  @Override
  public String nativeSQL(String sql) throws SQLException {
    checkOpen();
    return sql;
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return session.autoCommit();
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    checkOpen();
    SqlExceptions.run(() -> session.setAutoCommit(autoCommit));
  }

  @Override
  public void commit() throws SQLException {
    checkOpen();
    SqlExceptions.run(session::endTransaction);
  }

  /** A pool calls this before it lends the connection to someone else. */
  @Override
  public void endRequest() throws SQLException {
    if (!isClosed()) {
      SqlExceptions.run(clientInfo::endRequest);
    }
  }

  @Override
  public void rollback() throws SQLException {
    checkOpen();
    SqlExceptions.run(session::rollBack);
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    checkOpen();
    if (level > TRANSACTION_READ_COMMITTED) {
      throw SqlExceptions.unsupported("Isolation that spans statements");
    }
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return session.readOnly();
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    checkOpen();
    SqlExceptions.run(() -> session.setReadOnly(readOnly));
  }

  /** There are no catalogs, and JDBC asks that the request then be ignored. */
  @Override
  public void setCatalog(@Nullable String catalog) throws SQLException {
    checkOpen();
  }

  @Override
  public String getSchema() throws SQLException {
    checkOpen();
    return MetadataLister.SCHEMA;
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    checkOpen();
    if (schema != null && !schema.equalsIgnoreCase(MetadataLister.SCHEMA)) {
      throw SqlExceptions.unsupported("A default schema other than " + MetadataLister.SCHEMA);
    }
  }

  /** No commit ever closes a result set. */
  @Override
  public void setHoldability(int holdability) throws SQLException {
    checkOpen();
    if (holdability != ResultSet.HOLD_CURSORS_OVER_COMMIT) {
      throw SqlExceptions.unsupported("Holdability other than HOLD_CURSORS_OVER_COMMIT");
    }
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
    if (PoolReturn.isUnderWay()) {
      endRequest();
    }
  }

  @Override
  public Properties getClientInfo() throws SQLException {
    checkOpen();
    return clientInfo.all();
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) throws SQLClientInfoException {
    changeClientInfo(() -> clientInfo.set(name, value));
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    changeClientInfo(() -> clientInfo.replace(properties));
  }

  private void changeClientInfo(Runnable change) throws SQLClientInfoException {
    try {
      checkOpen();
      SqlExceptions.run(change);
    } catch (SQLException e) {
      throw new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e);
    }
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    checkOpen();
    return new HashMap<>();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(wrapped(type));
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlExceptions.unwrap(wrapped(type), type);
  }

  /** The session is for Cuboid's own command line, and no part of the public surface. */
  private Object wrapped(Class<?> type) {
    return type == Session.class && session instanceof LocalSession local ? local.session() : this;
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> map) throws SQLException {
    throw SqlExceptions.unsupported("A user-defined type");
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    throw SqlExceptions.unsupported("A generated key");
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    throw SqlExceptions.unsupported("A generated key");
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    throw SqlExceptions.unsupported("A savepoint");
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    throw SqlExceptions.unsupported("A savepoint");
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    throw SqlExceptions.unsupported("A savepoint");
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw SqlExceptions.unsupported("A savepoint");
  }

  @Override
  public Clob createClob() throws SQLException {
    throw SqlExceptions.unsupported("CLOB");
  }

  @Override
  public NClob createNClob() throws SQLException {
    throw SqlExceptions.unsupported("NCLOB");
  }

  @Override
  public Blob createBlob() throws SQLException {
    throw SqlExceptions.unsupported("BLOB");
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw SqlExceptions.unsupported("XML");
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    throw SqlExceptions.unsupported("ARRAY");
  }

  @Override
  public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    throw SqlExceptions.unsupported("STRUCT");
  }

  @Override
  public void setShardingKey(ShardingKey key) throws SQLException {
    throw SqlExceptions.unsupported("Sharding");
  }

  @Override
  public void setShardingKey(ShardingKey key, ShardingKey superKey) throws SQLException {
    throw SqlExceptions.unsupported("Sharding");
  }

  @Override
  public boolean setShardingKeyIfValid(ShardingKey key, int seconds) throws SQLException {
    throw SqlExceptions.unsupported("Sharding");
  }

  @Override
  public boolean setShardingKeyIfValid(ShardingKey key, ShardingKey superKey, int seconds)
      throws SQLException {
    throw SqlExceptions.unsupported("Sharding");
  }
}
