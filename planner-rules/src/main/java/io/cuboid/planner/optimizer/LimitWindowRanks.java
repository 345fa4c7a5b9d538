package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.plan.Plan;
import java.util.Set;

/**
 * Tells a window that a filter above it keeps only the first ranks of each partition, so that it
 * need not sort the rest. The filter stays. It applies if all the window's calls are ranks, since
 * those depend on no later row.
 */
record LimitWindowRanks() implements Rule.BottomUp {
  private static final Set<FunctionMetadata> RANKS =
      Set.of(FunctionMetadata.ROW_NUMBER, FunctionMetadata.RANK, FunctionMetadata.DENSE_RANK);

  @Override
  public Plan rewrite(Plan node) {
    if (!(node instanceof Plan.Filter filter)) {
      return node;
    }
    Plan input = filter.input();
    for (Expr condition : filter.condition().conjuncts()) {
      if (condition instanceof Expr.Compare compare) {
        input = limited(input, compare.left(), compare.comparison(), compare.right());
        input = limited(input, compare.right(), compare.comparison().swapped(), compare.left());
      }
    }
    return new Plan.Filter(input, filter.condition());
  }

  private static Plan limited(Plan plan, Expr rank, Comparison comparison, Expr bound) {
    if (!(rank instanceof Expr.ColumnRef column
        && bound instanceof Expr.Literal literal
        && literal.value() instanceof Long value
        && value > 0)) {
      return plan;
    }
    if (plan instanceof Plan.Project project) {
      return project.mapInputs(
          input -> limited(input, project.expressions().get(column.index()), comparison, bound));
    }
    return switch (comparison) {
      case EQUAL, NOT_DISTINCT, LESS_OR_EQUAL -> limited(plan, column.index(), value);
      case LESS -> limited(plan, column.index(), Math.max(1, value - 1));
      case NOT_EQUAL, GREATER, GREATER_OR_EQUAL -> plan;
    };
  }

  private static Plan limited(Plan plan, int column, long most) {
    if (!(plan instanceof Plan.Window window)) {
      return plan;
    }
    int call = column - Plans.width(window.input());
    if (call < 0
        || (window.limit() != null && window.limit().most() <= most)
        || !window.calls().stream().allMatch(each -> RANKS.contains(each.call().metadata()))) {
      return plan;
    }
    // A row's rank is never above its row number, so a limit on the number is one on the rank.
    boolean dense = window.calls().get(call).call().metadata().equals(FunctionMetadata.DENSE_RANK);
    return new Plan.Window(
        window.input(),
        window.partition(),
        window.order(),
        window.calls(),
        window.names(),
        new Plan.Window.RankLimit(most, dense));
  }
}
