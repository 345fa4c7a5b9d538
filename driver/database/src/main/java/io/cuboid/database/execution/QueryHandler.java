package io.cuboid.database.execution;

import io.cuboid.database.statement.procedure.Operation;
import io.cuboid.database.statement.procedure.Reconciliation;
import io.cuboid.database.statement.query.ExplainHandler;
import io.cuboid.database.statement.query.SelectHandler;
import io.cuboid.database.statement.query.ShowHandler;
import io.cuboid.database.statement.query.VerifyHandler;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;

/** A statement that returns rows, bound to the schemas of one moment. */
public interface QueryHandler {
  /** None where only the arguments can tell. */
  List<Column> columns();

  /** Those that these arguments give, found without a run. */
  default List<Column> columns(List<Expr.Literal> arguments) {
    return columns();
  }

  List<Type> parameters();

  /** Starts the statement, to give at most {@code maxRows} rows, or all if that is 0. */
  Result.Rows open(List<Expr.Literal> arguments, long maxRows);

  static QueryHandler of(Command.Read command, StatementContext context) {
    Optional<Operation> operation = Operation.of(command);
    if (operation.isPresent()) {
      return operation.get().reading((Command.Call) command, context);
    }
    if (Reconciliation.isCalledBy(command)) {
      return new Reconciliation((Command.Call) command, context);
    }
    if (command instanceof Command.Planned planned) {
      return SelectHandler.of(planned, context);
    }
    if (command instanceof Command.Explain explain) {
      return new ExplainHandler(
          SelectHandler.of(explain.subject(), context), explain.analyze(), context);
    }
    if (command instanceof Command.Verify verify) {
      return new VerifyHandler(
          SelectHandler.of(verify.subject(), context),
          SelectHandler.of(verify.subject(), context.over(context.catalog().withoutRollups())),
          context);
    }
    return ShowHandler.of(command, context);
  }
}
