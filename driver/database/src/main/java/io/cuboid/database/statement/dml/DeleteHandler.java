package io.cuboid.database.statement.dml;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.execution.ParameterValues;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.List;

/** {@code DELETE}. */
public final class DeleteHandler implements WriteHandler {
  private final DmlTarget target;
  private final PreparedQuery ids;

  public DeleteHandler(Command.Delete command, StatementContext context) {
    target = DmlTarget.named(command.rows().table(), context);
    ids = target.selectIds(command.rows());
  }

  @Override
  public List<Type> parameters() {
    return ids.parameters();
  }

  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    return new Result.Count(
        delete(ParameterValues.bind(ids, arguments), target, transaction), ids.warnings());
  }

  /** Deletes the rows whose ids are a plan's last column, and returns their number. */
  static long delete(Plan rows, DmlTarget target, Transaction transaction) {
    StatementContext context = target.context();
    int id = rows.columns().size() - 1;
    return context.forEachBatch(
        context.offer(rows), batch -> transaction.delete(target.name(), batch.column(id)));
  }
}
