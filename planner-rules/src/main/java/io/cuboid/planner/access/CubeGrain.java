package io.cuboid.planner.access;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.cube.CubeExpander;
import io.cuboid.planner.fact.StarJoinView;
import io.cuboid.planner.rollup.Rollup;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * The rows of a cube or a rollup are groups, so they tell of each column that they are grouped by,
 * selected or not. An aggregation of a cube is answered from its facts, and need not.
 */
final class CubeGrain {
  private CubeGrain() {}

  /** Whether a table's rows are grouped by any of some columns. */
  static boolean includesAny(Table table, BitSet columns) {
    if (table instanceof Cube cube) {
      return columns.stream().anyMatch(at -> cube.isDimension(at) && !cube.hidden().get(at));
    }
    return table instanceof Rollup rollup
        && columns.stream()
            .filter(at -> at < rollup.keys().size())
            .anyMatch(at -> !rollup.keys().get(at).references().intersects(rollup.cube().hidden()));
  }

  /**
   * The one cube that an aggregation reads, if its groups are the same at any grain of that cube.
   */
  static Optional<StarJoinView> regrouped(Plan.Aggregate aggregate) {
    if (cubesIn(aggregate.input()) != 1
        || !aggregate.expressions().allMatch(Expr::isDeterministic)) {
      return Optional.empty();
    }
    return StarJoinView.onScans(aggregate.input(), scan -> scan.table() instanceof Cube).stream()
        .filter(view -> !readsMeasure(aggregate.keys(), view))
        .findFirst();
  }

  /** Whether a call of such an aggregation is the same at any grain too. */
  static boolean isIgnoredBy(AggregateCall call, StarJoinView view) {
    return readsMeasure(call.expressions().toList(), view)
        ? !call.function().equals("single_value")
        : call.ignoresRepeats() || CubeExpander.aggregatesFactRows(call, view);
  }

  private static boolean readsMeasure(List<Expr> values, StarJoinView view) {
    Cube cube = (Cube) view.center().firstScan().table();
    return Plans.read(Plans.map(values, view::rewrite)).stream().anyMatch(cube::isMeasureOrMetric);
  }

  /** Not those below another aggregation. */
  private static int cubesIn(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return scan.table() instanceof Cube ? 1 : 0;
    }
    return Plans.aggregation(plan).isPresent()
        ? 0
        : plan.inputs().stream().mapToInt(CubeGrain::cubesIn).sum();
  }
}
