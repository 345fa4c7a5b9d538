package io.cuboid.planner.optimizer;

import io.cuboid.spi.plan.Plan;

/**
 * Has a SEMI or ANTI join read its left side first where that is much the smaller. The sides cannot
 * change places, but the left keys can then filter the right side, which is held in memory.
 */
record ChooseSemiJoinOrder(Statistics statistics) implements Rule.BottomUp {
  private static final int LEAST_FACTOR = 3;

  @Override
  public Plan rewrite(Plan node) {
    return node instanceof Plan.Join join
            && !join.kind().showsRight()
            && LEAST_FACTOR * statistics.rows(join.left()) < statistics.rows(join.right())
        ? new Plan.Join(join.kind(), join.left(), join.right(), join.keys(), join.condition(), true)
        : node;
  }
}
