package io.cuboid.database.change;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.Result;
import io.cuboid.database.command.Arguments;
import io.cuboid.database.command.Context;
import io.cuboid.database.command.Writing;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.List;

/** {@code DELETE}. */
public final class Deletion implements Writing {
  private final Subject subject;
  private final PreparedQuery ids;

  public Deletion(Command.Delete command, Context context) {
    subject = Subject.named(command.rows().table(), context);
    ids = subject.selectIds(command.rows());
  }

  @Override
  public List<Type> parameters() {
    return ids.parameters();
  }

  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    return new Result.Count(
        delete(Arguments.bind(ids, arguments), subject, transaction), ids.warnings());
  }

  /** Deletes the rows whose ids are a plan's last column, and returns their number. */
  static long delete(Plan rows, Subject subject, Transaction transaction) {
    Context context = subject.context();
    int id = rows.columns().size() - 1;
    return context.forEachBatch(
        context.offer(rows), batch -> transaction.delete(subject.name(), batch.column(id)));
  }
}
