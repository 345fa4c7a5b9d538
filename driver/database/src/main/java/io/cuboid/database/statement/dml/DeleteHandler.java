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
  private final DmlTarget subject;
  private final PreparedQuery ids;

  public DeleteHandler(Command.Delete command, StatementContext context) {
    subject = DmlTarget.named(command.rows().table(), context);
    ids = subject.selectIds(command.rows());
  }

  @Override
  public List<Type> parameters() {
    return ids.parameters();
  }

  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    return new Result.Count(
        delete(ParameterValues.bind(ids, arguments), subject, transaction), ids.warnings());
  }

  /** Deletes the rows whose ids are a plan's last column, and returns their number. */
  static long delete(Plan rows, DmlTarget subject, Transaction transaction) {
    StatementContext context = subject.context();
    int id = rows.columns().size() - 1;
    return context.forEachBatch(
        context.offer(rows), batch -> transaction.delete(subject.name(), batch.column(id)));
  }
}
