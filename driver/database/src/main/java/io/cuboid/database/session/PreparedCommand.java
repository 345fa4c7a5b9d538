package io.cuboid.database.session;

import io.cuboid.database.execution.Result;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.function.Consumer;

/**
 * A checked statement. Each run sees the definitions, tables, files and variables as they are then.
 */
public final class PreparedCommand {
  private final Session session;
  private final String sql;
  private final boolean returnsRows;
  private final List<Column> columns;
  private final List<Type> parameters;

  PreparedCommand(
      Session session,
      String sql,
      boolean returnsRows,
      List<Column> columns,
      List<Type> parameters) {
    this.session = session;
    this.sql = sql;
    this.returnsRows = returnsRows;
    this.columns = columns;
    this.parameters = parameters;
  }

  /** Whether running it gives {@link Result.Rows}. */
  public boolean returnsRows() {
    return returnsRows;
  }

  /** The result's columns, or none where only a run can tell. A result's own columns prevail. */
  public List<Column> columns() {
    return columns;
  }

  /** The same for arguments of these types, whose values are not known yet. */
  public List<Column> columns(List<Expr.Literal> nulls) {
    if (!returnsRows || (nulls.isEmpty() && !columns.isEmpty())) {
      return columns;
    }
    try {
      return session.columns(sql, nulls);
    } catch (CuboidException e) {
      if (nulls.isEmpty() || e.state() == SqlState.CANCELLED) {
        throw e;
      }
      // A value may be needed, as the unit in date_trunc(?, day) is. Any other error comes again at
      // the run.
      return columns;
    }
  }

  /** The type that each {@code ?} is expected to have; an argument may have another. */
  public List<Type> parameters() {
    return parameters;
  }

  /**
   * Runs the statement.
   *
   * @param maxRows the most rows to return, or 0 for all
   */
  public Result execute(List<Expr.Literal> arguments, long maxRows, Cancellation cancellation) {
    return session.execute(sql, arguments, maxRows, cancellation);
  }

  /**
   * Runs it once for each list of arguments. An INSERT commits all of them or none.
   *
   * @param committed is told the rows that each run changed, once that run has taken effect
   */
  public void executeBatch(
      List<List<Expr.Literal>> batch, Cancellation cancellation, Consumer<Result.Count> committed) {
    session.executeBatch(sql, batch, cancellation, committed);
  }
}
