package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.Simplifier;
import io.cuboid.spi.plan.Plan;

/** Folds the constants and simplifies the conditions in every node's expressions. */
record SimplifyExpressions(Simplifier simplifier) implements Rule.BottomUp {
  @Override
  public Plan rewrite(Plan node) {
    return Plans.mapExpressions(node, simplifier::simplify);
  }
}
