package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.stream.Stream;

/**
 * An optimization fence around the rows of a view or a fact, for a reader who may see no others. A
 * condition that can fail does not pass it, since it would tell of a row that was left out by
 * failing on it. Other conditions do. Until filters are pushed, it is a filter on {@link #MARK}.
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

  /** The same rows as an {@code OFFSET 0}, past which neither a rule nor a source moves work. */
  public static Plan closed(Plan rows) {
    return new Plan.Limit(rows, 0, Plan.Limit.ALL);
  }
}
