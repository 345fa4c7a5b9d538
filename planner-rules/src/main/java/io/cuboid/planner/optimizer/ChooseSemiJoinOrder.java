package io.cuboid.planner.optimizer;

import io.cuboid.spi.plan.Plan;

/**
 * The sides of a SEMI or ANTI join cannot change places. Where the left is much the smaller, it is
 * read first, so that its keys narrow the side that goes into memory.
 */
final class ChooseSemiJoinOrder {
  private static final int LEAST_FACTOR = 3;

  private final StatisticsEstimator estimates = new StatisticsEstimator();

  Plan apply(Plan node) {
    return node instanceof Plan.Join join
            && !join.kind().showsRight()
            && LEAST_FACTOR * estimates.rows(join.left()) < estimates.rows(join.right())
        ? new Plan.Join(join.kind(), join.left(), join.right(), join.keys(), join.condition(), true)
        : node;
  }
}
