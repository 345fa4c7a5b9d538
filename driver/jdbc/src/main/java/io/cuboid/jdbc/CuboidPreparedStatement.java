package io.cuboid.jdbc;

import io.cuboid.database.session.ExpectedResult;
import io.cuboid.jdbc.session.PreparedSql;
import io.cuboid.jdbc.session.StatementDescription;
import io.cuboid.jdbc.value.JdbcParameters;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import java.nio.LongBuffer;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.avatica.AvaticaUtils;
import org.jspecify.annotations.Nullable;

/**
 * A checked statement and its arguments. It does without Avatica's prepared statement, which cuts
 * times to milliseconds and lets several setters do nothing.
 */
final class CuboidPreparedStatement extends CuboidStatement implements ParameterSetters {
  private final PreparedSql prepared;
  private final StatementDescription description;
  private final Expr.@Nullable Literal[] arguments;
  private final List<List<Expr.Literal>> batch = new ArrayList<>();

  CuboidPreparedStatement(CuboidConnection owner, PreparedSql prepared) throws SQLException {
    super(owner, null);
    this.prepared = prepared;
    description = prepared.description();
    arguments = new Expr.Literal[description.parameters().size()];
    setPoolable(true);
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    bind(index, () -> JdbcParameters.literal(value, owner::zone));
  }

  @Override
  public void setObject(int index, @Nullable Object value, int jdbcType) throws SQLException {
    bind(index, () -> JdbcParameters.literal(value, jdbcType, owner::zone));
  }

  @Override
  public void setObject(int index, @Nullable Object value, int jdbcType, int scale)
      throws SQLException {
    bind(
        index,
        () -> JdbcParameters.rounded(JdbcParameters.literal(value, jdbcType, owner::zone), scale));
  }

  private void bind(int index, SqlExceptions.Work<Expr.Literal> conversion) throws SQLException {
    checkOpen();
    SqlExceptions.checkIndex("parameter", index, arguments.length);
    // A value that is refused must not leave the one before it in force.
    arguments[index - 1] = null;
    arguments[index - 1] = SqlExceptions.guard(conversion);
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    Arrays.fill(arguments, null);
  }

  private List<Expr.Literal> boundArguments() throws SQLException {
    checkOpen();
    List<Expr.Literal> bound = new ArrayList<>(arguments.length);
    for (Expr.Literal argument : arguments) {
      if (argument == null) {
        throw SqlExceptions.of(
            SqlState.UNBOUND_PARAMETER, "Parameter " + (bound.size() + 1) + " has no value");
      }
      bound.add(argument);
    }
    return bound;
  }

  @Override
  public boolean execute() throws SQLException {
    return runBound(ExpectedResult.EITHER);
  }

  @Override
  boolean run(String sql, ExpectedResult expected) throws SQLException {
    throw hasItsOwnSql();
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    runBound(ExpectedResult.ROWS);
    return getResultSet();
  }

  @Override
  public int executeUpdate() throws SQLException {
    return AvaticaUtils.toSaturatedInt(executeLargeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    runBound(ExpectedResult.COUNT);
    return updateCount;
  }

  @Override
  public void addBatch() throws SQLException {
    batch.add(boundArguments());
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    throw hasItsOwnSql();
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    // Made beforehand, so that a full heap cannot hide what was committed.
    LongBuffer counts = LongBuffer.allocate(batch.size());
    StatementExecution started = start();
    try {
      return started.await(
          cancellation -> {
            ExpectedResult.COUNT.check(description.returnsRows());
            prepared.executeBatch(batch, cancellation, count -> counts.put(report(count)));
            return counts.array();
          });
    } catch (SQLException e) {
      throw batchFailure(e, Arrays.copyOf(counts.array(), counts.position()));
    } finally {
      batch.clear();
    }
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    List<Column> columns = description.columns();
    return columns.isEmpty() ? null : ResultSignatures.metaData(this, ResultSignatures.of(columns));
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return new CuboidParameterMetaData(description.parameters());
  }

  private boolean runBound(ExpectedResult expected) throws SQLException {
    List<Expr.Literal> bound = boundArguments();
    return run(cancellation -> prepared.execute(bound, expected, maxRowCount, cancellation));
  }

  private static SQLException hasItsOwnSql() {
    return SqlExceptions.of(SqlState.WRONG_STATE, "A prepared statement takes no other SQL text");
  }
}
