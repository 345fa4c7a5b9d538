package io.cuboid.planner.fact;

import io.cuboid.planner.Planner;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Runs small queries while another is being planned, each only once. */
public final class PlanningQueries {
  private final Planner planner;
  private final UnaryOperator<Plan> overTables;
  private final Map<Plan, List<List<Expr.Literal>>> answers = new HashMap<>();

  /** Takes what makes a plan fit for the optimizer. */
  public PlanningQueries(Planner planner, UnaryOperator<Plan> overTables) {
    this.planner = planner;
    this.overTables = overTables;
  }

  public List<List<Expr.Literal>> rows(Plan plan) {
    List<List<Expr.Literal>> known = answers.get(plan);
    if (known != null) {
      return known;
    }
    List<List<Expr.Literal>> rows = new ArrayList<>();
    planner
        .catalog()
        .run(
            planner.optimize(overTables.apply(plan)),
            batch -> {
              for (int row = 0; row < batch.size(); row++) {
                rows.add(row(batch.columns(), row));
              }
            });
    answers.put(plan, rows);
    return rows;
  }

  /** A plan's rows, written out. */
  public Plan.Rows materialize(Plan plan) {
    return new Plan.Rows(plan.columns(), rows(plan).stream().map(List::<Expr>copyOf).toList());
  }

  public Planner planner() {
    return planner;
  }

  /** Whether its rows may hold what the user must not be shown. */
  public boolean conceals() {
    return planner.catalog().guard().conceals();
  }

  public static List<Expr.Literal> row(List<Vector> columns, int row) {
    return columns.stream()
        .map(column -> new Expr.Literal(column.get(row), column.type()))
        .toList();
  }
}
