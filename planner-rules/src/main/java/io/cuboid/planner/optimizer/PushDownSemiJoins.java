package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Fallibility;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Plan.Join.Kind;
import java.util.BitSet;
import java.util.List;

/**
 * Moves a semi join on equalities below an inner join, to the side that has its keys. {@code key IN
 * (query)} then filters one table before that table is joined. One that would keep most rows stays
 * above, where the joins leave it fewer.
 */
record PushDownSemiJoins(Statistics statistics) implements Rule.BottomUp {
  private static final double MOST_KEPT = 0.5;

  @Override
  public Plan rewrite(Plan node) {
    if (!(node instanceof Plan.Join semi
            && semi.kind() == Kind.SEMI
            && semi.left() instanceof Plan.Join inner
            && inner.kind() == Kind.INNER)
        || !semi.condition().conjuncts().stream()
            .allMatch(
                condition ->
                    ExtractJoinKeys.isEquality(condition) && Fallibility.cannotFail(condition))) {
      return node;
    }
    int leftWidth = Plans.width(inner.left());
    int width = Plans.width(inner);
    BitSet keys = semi.condition().references().get(0, width);
    List<Expr> on = List.of(inner.condition());
    boolean left = keys.length() <= leftWidth;
    if (!left && keys.nextSetBit(0) < leftWidth) {
      return node;
    }
    Plan side = left ? inner.left() : inner.right();
    Expr condition =
        left
            ? semi.condition().renumber(index -> index < width ? index : index - width + leftWidth)
            : Plans.shift(semi.condition(), -leftWidth);
    Plan filtered = Plans.join(Kind.SEMI, side, semi.right(), List.of(condition));
    if (statistics.rows(filtered) > MOST_KEPT * statistics.rows(side)) {
      return node;
    }
    return left
        ? Plans.join(Kind.INNER, rewrite(filtered), inner.right(), on)
        : Plans.join(Kind.INNER, inner.left(), rewrite(filtered), on);
  }
}
