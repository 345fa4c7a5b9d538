package io.cuboid.database.statement.dml;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;

/** {@code INSERT}. Columns that it does not name get NULL. */
public final class InsertHandler implements WriteHandler {
  private final DmlTarget target;
  private final List<Integer> fields;
  private final StatementQuery rows;
  private final RowReplacement replacement;

  public InsertHandler(
      Command.Insert command, ParsedStatement statement, StatementContext context) {
    target = DmlTarget.named(command.table(), statement, context);
    fields = command.columns().isEmpty() ? target.fields() : target.fields(command.columns());
    List<Column> filled = fields.stream().map(target.columns()::get).toList();
    rows = statement.query("rows", context.planner(), command.rows(), filled);
    replacement = RowReplacement.of(command.replacing(), target, fields);
  }

  /** Those of a REPLACE WHERE, which come first in the text, and then those of the rows. */
  @Override
  public List<Type> parameters() {
    List<Type> parameters = new ArrayList<>();
    replacement.condition().ifPresent(where -> parameters.addAll(where.describe().parameters()));
    rows.describe().parameters().stream().skip(parameters.size()).forEach(parameters::add);
    return parameters;
  }

  @Override
  public Result.Count apply(List<Expr.Literal> arguments) {
    return applyAll(List.of(arguments)).get(0);
  }

  /** A batch is one load, so it is sorted as one and replaces as one. */
  @Override
  public List<Result.Count> applyAll(List<List<Expr.Literal>> runs) {
    List<Plan> plans = new ArrayList<>();
    int parameters =
        Math.max(
            rows.parameterCount(),
            replacement.condition().map(StatementQuery::parameterCount).orElse(0));
    for (List<Expr.Literal> arguments : runs) {
      target.context().cancellation().check();
      StatementQuery.checkArguments(arguments, parameters);
      plans.add(rows.plan(arguments.subList(0, rows.parameterCount())));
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
      load(new Plan.Rows(plans.get(0).columns(), all));
    } else {
      plans.forEach(plan -> counts.add(load(plan)));
    }
    target.checkPolicies();
    replacement.deleteReplaced(runs.get(0));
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

  private long load(Plan plan) {
    return TableLoader.load(plan, fields, target.table(), target.context());
  }
}
