package io.cuboid.database.session;

import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.database.execution.Result;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.function.Consumer;

/**
 * A checked statement, which is parsed and bound once for all its runs. Each run sees the
 * definitions, rights, tables, files and variables as they are then.
 */
public final class PreparedCommand {
  private final Session session;
  private final String sql;
  private final ParsedStatement parsed;
  private final List<Column> columns;
  private final List<Type> parameters;

  PreparedCommand(
      Session session,
      String sql,
      ParsedStatement parsed,
      List<Column> columns,
      List<Type> parameters) {
    this.session = session;
    this.sql = sql;
    this.parsed = parsed;
    this.columns = columns;
    this.parameters = parameters;
  }

  /** Whether running it gives {@link Result.Rows}. */
  public boolean returnsRows() {
    return parsed.command() instanceof Command.Read;
  }

  /** The result's columns, or none where only a run can tell. A result's own columns prevail. */
  public List<Column> columns() {
    return columns;
  }

  /** The same for arguments of these types, whose values are not known yet. */
  public List<Column> columns(List<Expr.Literal> nulls) {
    if (!returnsRows() || (nulls.isEmpty() && !columns.isEmpty())) {
      return columns;
    }
    try {
      return session.columns(current(), nulls);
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

  /** Runs the statement, for at most {@code maxRows} rows, or all if that is 0. */
  public Result execute(
      List<Expr.Literal> arguments,
      ExpectedResult expected,
      long maxRows,
      Cancellation cancellation) {
    return session.execute(current(), arguments, expected, maxRows, cancellation);
  }

  /**
   * Runs it once for each list of arguments. An INSERT commits all of them or none.
   *
   * @param committed is told the rows that each run changed, once that run has taken effect
   */
  public void executeBatch(
      List<List<Expr.Literal>> batch, Cancellation cancellation, Consumer<Result.Count> committed) {
    session.executeBatch(current(), batch, cancellation, committed);
  }

  /** A variable with a new value makes it another statement. */
  private ParsedStatement current() {
    String text = session.substitute(sql);
    return text.equals(parsed.text()) ? parsed : session.parse(text, true);
  }
}
