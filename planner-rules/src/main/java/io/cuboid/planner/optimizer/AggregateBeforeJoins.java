package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Fallibility;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.pushdown.PartialAggregatePushdown;
import io.cuboid.planner.pushdown.TwoStageAggregation;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import java.util.Optional;

/**
 * Eager aggregation: groups a fact by its foreign keys, and joins the dimensions to those groups
 * instead of to each row. It stays above the joins that drop most rows.
 */
record AggregateBeforeJoins(Statistics statistics, FunctionRegistry functions)
    implements Rule.BottomUp {
  private static final double FEWEST_ROWS = 10_000;
  private static final double FEWEST_ROWS_PER_GROUP = 4;
  private static final double LEAST_KEPT_BY_A_JOIN = 0.5;

  /** More groups than fit the processor's cache pay only if the result has nearly as many. */
  private static final double CHEAP_GROUPS = 20_000;

  private static final double MOST_GROUPS_PER_RESULT = 8;

  /** No count of rows makes a sum of numbers with so many digits overflow. */
  private static final int SAFE_DIGITS = Type.MAX_DIGITS - 12;

  @Override
  public Plan rewrite(Plan node) {
    Plan.Aggregate aggregate = Plans.aggregation(node).orElse(null);
    if (aggregate == null
        || !readsJoin(aggregate.input())
        || aggregate.calls().stream().anyMatch(AggregateCall::distinct)) {
      return node;
    }
    double mostGroups = Math.max(CHEAP_GROUPS, MOST_GROUPS_PER_RESULT * statistics.rows(aggregate));
    return TwoStageAggregation.of(aggregate, functions)
        .flatMap(
            stages ->
                belowJoins(PartialAggregatePushdown.of(stages), aggregate.input(), mostGroups)
                    .map(rows -> stages.finish(rows, merge -> like(node, merge))))
        .orElse(node);
  }

  private static boolean readsJoin(Plan plan) {
    return plan instanceof Plan.Project project
        ? readsJoin(project.input())
        : JoinGraph.isInnerJoin(plan);
  }

  private static Plan like(Plan node, Plan.Aggregate merge) {
    return node instanceof Plan.GroupingSets sets
        ? new Plan.GroupingSets(merge, sets.sets())
        : merge;
  }

  /** Places the partial aggregation as far down the streamed side as it pays. */
  private Optional<Plan> belowJoins(PartialAggregatePushdown partial, Plan plan, double most) {
    if (plan instanceof Plan.Project project) {
      return partial.throughProject(project, (below, input) -> belowJoins(below, input, most));
    }
    if (!(plan instanceof Plan.Join join && JoinGraph.isInnerJoin(join))
        || statistics.rows(join) < LEAST_KEPT_BY_A_JOIN * statistics.rows(join.left())
        || !partial.calls().stream().allMatch(AggregateBeforeJoins::cannotFail)) {
      return Optional.empty();
    }
    return partial.throughJoin(
        join,
        true,
        (below, side) -> belowJoins(below, side, most).or(() -> grouped(below, side, most)));
  }

  private Optional<Plan> grouped(PartialAggregatePushdown partial, Plan side, double most) {
    double rows = statistics.rows(side);
    boolean pays =
        rows >= FEWEST_ROWS
            && !partial.needed().isEmpty()
            && partial.needed().stream().allMatch(key -> isSuitableKey(side, key))
            && statistics.groups(side, partial.needed())
                <= Math.min(most, rows / FEWEST_ROWS_PER_GROUP);
    return pays
        ? Optional.of(Plans.aggregate(side, partial.needed(), partial.calls()))
        : Optional.empty();
  }

  /** Grouping would make one value of 0.0 and -0.0, which the nodes above can tell apart. */
  private boolean isSuitableKey(Plan side, Expr key) {
    return key.type().layout() != Layout.DOUBLE && statistics.values(side, key).known();
  }

  /** The partial aggregation also sees the rows that the join drops. */
  private static boolean cannotFail(AggregateCall call) {
    return !call.has(Property.ORDER_SENSITIVE)
        && call.expressions().allMatch(Fallibility::cannotFail)
        && call.arguments().stream()
            .map(Expr::type)
            .allMatch(type -> type.kind() != Type.Kind.DECIMAL || type.precision() <= SAFE_DIGITS);
  }
}
