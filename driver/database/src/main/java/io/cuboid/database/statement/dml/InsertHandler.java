package io.cuboid.database.statement.dml;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.execution.ParameterValues;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;

/** {@code INSERT}. Columns that it does not name get NULL. */
public final class InsertHandler implements WriteHandler {
  private final DmlTarget target;
  private final List<Integer> fields;
  private final PreparedQuery rows;
  private final RowReplacement replacement;

  public InsertHandler(Command.Insert command, StatementContext context) {
    target = DmlTarget.named(command.table(), context);
    fields = command.columns().isEmpty() ? target.fields() : target.fields(command.columns());
    rows =
        context
            .catalog()
            .planner()
            .prepare(command.rows(), fields.stream().map(target.columns()::get).toList());
    replacement = RowReplacement.of(command.replacing(), target, fields);
  }

  /** Those of a REPLACE WHERE, which come first in the text, and then those of the rows. */
  @Override
  public List<Type> parameters() {
    List<Type> parameters = new ArrayList<>(replacement.parameters());
    rows.parameters().stream().skip(parameters.size()).forEach(parameters::add);
    return parameters;
  }

  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    return applyAll(transaction, List.of(arguments)).get(0);
  }

  /** A batch is one load, so it is sorted as one and replaces as one. */
  @Override
  public List<Result.Count> applyAll(Transaction transaction, List<List<Expr.Literal>> runs) {
    List<Plan> plans = new ArrayList<>();
    int parameters = parameters().size();
    for (List<Expr.Literal> arguments : runs) {
      target.context().options().cancellation().check();
      ParameterValues.check(arguments, parameters);
      plans.add(rows.plan(arguments));
    }
    if (plans.stream().skip(1).anyMatch(this::readsOwnTable)) {
      throw SqlState.NOT_SUPPORTED.error(
          "A batch is one load, so no run of this INSERT would see what the runs before it add to '"
              + target.name()
              + "'; execute them one at a time");
    }
    List<Long> counts = new ArrayList<>();
    if (plans.stream().allMatch(Plan.Rows.class::isInstance)) {
      List<List<Expr>> all = new ArrayList<>();
      for (Plan plan : plans) {
        all.addAll(((Plan.Rows) plan).rows());
        counts.add((long) ((Plan.Rows) plan).rows().size());
      }
      load(new Plan.Rows(plans.get(0).columns(), all), transaction);
    } else {
      plans.forEach(plan -> counts.add(load(plan, transaction)));
    }
    PolicyCheck.run(target, transaction);
    replacement.deleteReplaced(transaction, runs.get(0));
    return counts.stream().map(count -> new Result.Count(count, rows.warnings())).toList();
  }

  private boolean readsOwnTable(Plan plan) {
    return plan.walk()
        .anyMatch(
            node ->
                node instanceof Plan.Scan scan
                    && scan.table() instanceof StoredTable table
                    && table.name().equals(target.name()));
  }

  private long load(Plan plan, Transaction transaction) {
    return TableLoader.load(
        plan, fields, target.table(), transaction.append(target.name()), target.context());
  }
}
