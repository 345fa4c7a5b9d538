package io.cuboid.database.command;

import io.cuboid.database.Result;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;

/** A statement that returns rows, bound to the schemas of one moment. */
public interface Reading {
  /** None where only the arguments can tell. */
  List<Column> columns();

  /** Those that these arguments give, found without a run. */
  default List<Column> columns(List<Expr.Literal> arguments) {
    return columns();
  }

  List<Type> parameters();

  /** Starts the statement, to give at most {@code maxRows} rows, or all if that is 0. */
  Result.Rows open(List<Expr.Literal> arguments, long maxRows);

  static Reading of(Command.Read command, Context context) {
    Optional<Operation> operation = Operation.of(command);
    if (operation.isPresent()) {
      return operation.get().reading((Command.Call) command, context);
    }
    if (Reconciliation.isCalledBy(command)) {
      return new Reconciliation((Command.Call) command, context);
    }
    if (command instanceof Command.Planned planned) {
      return Selection.of(planned, context);
    }
    if (command instanceof Command.Explain explain) {
      return new Explanation(Selection.of(explain.subject(), context), explain.analyze(), context);
    }
    if (command instanceof Command.Verify verify) {
      return new Verification(
          Selection.of(verify.subject(), context),
          Selection.of(verify.subject(), context.over(context.schemas().withoutRollups())),
          context);
    }
    return Report.of(command, context);
  }
}
