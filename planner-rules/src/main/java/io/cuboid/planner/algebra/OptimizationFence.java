package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.stream.Stream;

/**
 * A security barrier around the rows of a view or a fact, for a user who may not see the rows that
 * it leaves out. A condition that can fail is not pushed through it, since an error would reveal
 * such a row. Until the optimizer resolves it, a fence is a filter on {@link #MARK}.
 */
public final class OptimizationFence {

  public static final Expr MARK = new Expr.Call("$fence", List.of(), Type.BOOLEAN, true);

  private OptimizationFence() {}

  public static Plan around(Plan rows) {
    return new Plan.Filter(rows, MARK);
  }

  public static boolean is(Plan node) {
    return node instanceof Plan.Filter filter && filter.condition().equals(MARK);
  }

  /** Whether a plan has a fence anywhere. */
  public static boolean isIn(Plan plan) {
    return plan.walk()
        .flatMap(node -> Plans.expressions(node).stream())
        .anyMatch(value -> value.conjuncts().contains(MARK));
  }

  /** Whether a plan may leave out rows of the tables that it reads. */
  public static boolean isNeededBy(Plan rows) {
    return rows.walk()
        .anyMatch(node -> (node instanceof Plan.Filter && !is(node)) || node instanceof Plan.Join);
  }

  /** Whether one of some conditions can fail, policies aside. */
  public static boolean anyCanFail(Stream<Expr> conditions) {
    return conditions.anyMatch(
        each -> !each.equals(MARK) && !RowPolicyBarrier.is(each) && !Fallibility.cannotFail(each));
  }

  /** The rows under an {@code OFFSET 0}, below which no rule or source moves any work. */
  public static Plan closed(Plan rows) {
    return new Plan.Limit(rows, 0, Plan.Limit.ALL);
  }
}
