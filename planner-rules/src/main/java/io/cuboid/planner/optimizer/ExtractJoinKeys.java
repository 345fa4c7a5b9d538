package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Makes a hash key of each equality between the two sides of a join. The rules that come before it
 * expect a join's keys among its conditions.
 */
final class ExtractJoinKeys implements Rule.BottomUp {

  static boolean isEquality(Expr condition) {
    return condition instanceof Expr.Compare compare
        && (compare.comparison() == Comparison.EQUAL
            || compare.comparison() == Comparison.NOT_DISTINCT)
        && compare.isDeterministic();
  }

  @Override
  public Plan rewrite(Plan node) {
    if (!(node instanceof Plan.Join join)) {
      return node;
    }
    int leftWidth = Plans.width(join.left());
    Predicate<Expr> isLeft =
        side -> !side.references().isEmpty() && side.references().length() <= leftWidth;
    Predicate<Expr> isRight = side -> side.references().nextSetBit(0) >= leftWidth;
    List<Plan.Join.Key> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    for (Expr condition : join.condition().conjuncts()) {
      List<Expr> sides = isEquality(condition) ? condition.operands() : List.of();
      Optional<Expr> left = sides.stream().filter(isLeft).findAny();
      Optional<Expr> right = sides.stream().filter(isRight).findAny();
      if (left.isPresent() && right.isPresent()) {
        keys.add(
            new Plan.Join.Key(
                left.get(),
                Plans.shift(right.get(), -leftWidth),
                ((Expr.Compare) condition).comparison() == Comparison.NOT_DISTINCT));
      } else {
        others.add(condition);
      }
    }
    return new Plan.Join(join.kind(), join.left(), join.right(), keys, Expr.allOf(others));
  }
}
