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
 * (query)} then filters one table before that table is joined.
 */
final class PushDownSemiJoins implements Rule.BottomUp {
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
    if (keys.length() <= leftWidth) {
      Expr condition =
          semi.condition().renumber(index -> index < width ? index : index - width + leftWidth);
      return Plans.join(
          Kind.INNER,
          rewrite(Plans.join(Kind.SEMI, inner.left(), semi.right(), List.of(condition))),
          inner.right(),
          on);
    }
    if (keys.nextSetBit(0) >= leftWidth) {
      Expr condition = Plans.shift(semi.condition(), -leftWidth);
      return Plans.join(
          Kind.INNER,
          inner.left(),
          rewrite(Plans.join(Kind.SEMI, inner.right(), semi.right(), List.of(condition))),
          on);
    }
    return node;
  }
}
