package io.cuboid.database.statement.query;

import io.cuboid.database.execution.MaterializedRows;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.PlanCache.PlannedQuery;
import io.cuboid.database.system.SystemTable;
import io.cuboid.engine.RunningQuery;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.explain.PlanPrinter;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** {@code EXPLAIN}: one row for each line of the plan. */
public record ExplainHandler(SelectHandler subject, boolean analyze, StatementContext context)
    implements QueryHandler {
  @Override
  public List<Column> columns() {
    return SystemTable.texts("plan");
  }

  @Override
  public List<Type> parameters() {
    return subject.parameters();
  }

  @Override
  public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
    PlannedQuery planned = subject.plan(arguments, 0);
    Plan plan = context.offerQuery(planned.plan());
    List<String> lines =
        Plans.concat(
            analyze ? measured(plan) : lines(plan), context.catalog().security().policiesUsed());
    return new MaterializedRows(
        columns(), lines.stream().map(MaterializedRows.Row::of), maxRows, planned.warnings());
  }

  private List<String> lines(Plan plan) {
    return context.catalog().security().policyReadTables()
        ? PlanPrinter.outline(plan)
        : PlanPrinter.lines(plan);
  }

  /** A step's figures count hidden rows too, so a user who has any gets only the total. */
  private List<String> measured(Plan plan) {
    long start = System.nanoTime();

    try (RunningQuery run = context.start(plan)) {
      long rows = context.drain(run, batch -> {});
      String total =
          "Total: " + figures(new RunningQuery.OperatorStats(rows, System.nanoTime() - start));
      List<String> lines =
          new ArrayList<>(
              context.catalog().guard().conceals()
                  ? lines(plan)
                  : PlanPrinter.lines(plan, node -> figures(run.statistics(node))));
      lines.add(total);
      return lines;
    }
  }

  private static String figures(RunningQuery.OperatorStats statistics) {
    long rows = statistics.rows();
    long spilled = statistics.spilledBytes();
    return String.format(
        Locale.ROOT,
        "%d %s, %.1f ms%s%s",
        rows,
        rows == 1 ? "row" : "rows",
        statistics.nanos() / 1e6,
        spilled == 0 ? "" : ", " + (spilled + 1023) / 1024 + " KB spilled",
        statistics.keysSent() == 0 ? "" : ", narrowed to " + statistics.keysSent() + " join keys");
  }
}
