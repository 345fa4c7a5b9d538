package io.cuboid.database.change;

import io.cuboid.columnar.TableWriter;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.Result;
import io.cuboid.database.command.Arguments;
import io.cuboid.database.command.Context;
import io.cuboid.database.command.Writing;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.TargetRows;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.List;

/** {@code UPDATE}: deletes each chosen row, and appends it again with its new values. */
public final class Update implements Writing {
  private final Subject subject;
  private final List<Column> columnsAndId;
  private final PreparedQuery rows;

  public Update(Command.Update command, Context context) {
    subject = Subject.named(command.rows().table(), context);
    List<Integer> assigned = subject.fields(command.columns());
    Subject identified = subject.withRowIds();
    List<TargetRows.Value> values =
        identified.fields().stream()
            .map(
                field ->
                    assigned.contains(field)
                        ? command.values().get(assigned.indexOf(field))
                        : identified.value(field))
            .toList();
    columnsAndId = identified.columns();
    rows = identified.select(command.rows(), values, columnsAndId);
  }

  @Override
  public List<Type> parameters() {
    return rows.parameters();
  }

  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    Context context = subject.context();
    TableWriter writer = transaction.append(subject.name());
    int id = subject.columns().size();
    Plan plan = Arguments.bind(rows, arguments);
    try {
      long count =
          context.forEachBatch(
              Loader.inOrder(context.offer(plan), subject.table()),
              batch -> {
                transaction.delete(subject.name(), batch.column(id));
                writer.write(new Batch(batch.columns().subList(0, id), batch.size()));
              });
      PolicyCheck.run(subject, transaction);
      return new Result.Count(count, rows.warnings());
    } catch (CuboidException e) {
      throw new BadRow(columnsAndId, subject.name(), context).explain(e, plan);
    }
  }
}
