package io.cuboid.database.statement.dml;

import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;

/** {@code DELETE}. */
public final class DeleteHandler implements WriteHandler {
  private final DmlTarget target;
  private final StatementQuery ids;

  public DeleteHandler(
      Command.Delete command, ParsedStatement statement, StatementContext context) {
    target = DmlTarget.named(command.table(), statement, context);
    ids = target.selectIds(command.rows());
  }

  @Override
  public List<Type> parameters() {
    return ids.describe().parameters();
  }

  @Override
  public Result.Count apply(List<Expr.Literal> arguments) {
    return new Result.Count(target.delete(ids.plan(arguments)), ids.warnings());
  }
}
