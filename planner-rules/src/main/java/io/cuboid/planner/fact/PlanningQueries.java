package io.cuboid.planner.fact;

import io.cuboid.planner.binder.Binder;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Runs the small queries whose results decide how another is planned. Each runs only once. */
public final class PlanningQueries {
  private final Binder binder;
  private final BiConsumer<Plan, Consumer<Batch>> runner;
  private final Map<Plan, List<List<Expr.Literal>>> answers = new HashMap<>();

  /** {@code runner} optimizes a plan, runs it and passes on its batches. */
  public PlanningQueries(Binder binder, BiConsumer<Plan, Consumer<Batch>> runner) {
    this.binder = binder;
    this.runner = runner;
  }

  public List<List<Expr.Literal>> rows(Plan plan) {
    List<List<Expr.Literal>> known = answers.get(plan);
    if (known != null) {
      return known;
    }
    List<List<Expr.Literal>> rows = new ArrayList<>();
    runner.accept(
        plan,
        batch -> {
          for (int row = 0; row < batch.size(); row++) {
            rows.add(row(batch.columns(), row));
          }
        });
    answers.put(plan, rows);
    return rows;
  }

  /** Runs a plan, and returns its rows as a plan of literals. */
  public Plan.Rows materialize(Plan plan) {
    return new Plan.Rows(plan.columns(), rows(plan).stream().map(List::<Expr>copyOf).toList());
  }

  public Binder binder() {
    return binder;
  }

  /** Whether the rows may hold values that the user must not see, even in an error message. */
  public boolean conceals() {
    return binder.catalog().guard().conceals();
  }

  public static List<Expr.Literal> row(List<Vector> columns, int row) {
    return columns.stream()
        .map(column -> new Expr.Literal(column.get(row), column.type()))
        .toList();
  }
}
