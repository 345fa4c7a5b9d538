package io.cuboid.database.statement.dml;

import io.cuboid.columnar.TableWriter;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.maintenance.Compaction;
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
public final class UpdateHandler implements WriteHandler {
  private final DmlTarget target;
  private final List<Column> columnsAndId;
  private final StatementQuery rows;

  public UpdateHandler(
      Command.Update command, ParsedStatement statement, StatementContext context) {
    target = DmlTarget.named(command.table(), statement, context);
    List<Integer> assigned = target.fields(command.columns());
    DmlTarget identified = target.withRowIds();
    List<TargetRows.Value> values =
        identified.fields().stream()
            .map(
                field ->
                    assigned.contains(field)
                        ? command.values().get(assigned.indexOf(field))
                        : identified.value(field))
            .toList();
    columnsAndId = identified.columns();
    rows = identified.select("rows", command.rows(), values, columnsAndId);
  }

  @Override
  public List<Type> parameters() {
    return rows.describe().parameters();
  }

  @Override
  public Result.Count apply(List<Expr.Literal> arguments) {
    StatementContext context = target.context();
    Transaction transaction = context.transaction();
    TableWriter writer = transaction.append(target.name());
    int id = target.columns().size();
    Plan plan = rows.plan(arguments);
    try {
      long count =
          context.forEachBatch(
              Compaction.inTableOrder(context.offer(plan), target.table()),
              batch -> {
                transaction.delete(target.name(), batch.column(id));
                writer.write(new Batch(batch.columns().subList(0, id), batch.size()));
              });
      target.checkPolicies();
      return new Result.Count(count, rows.warnings());
    } catch (CuboidException e) {
      throw new BadRowFinder(columnsAndId, target.name(), context).explain(e, plan);
    }
  }
}
