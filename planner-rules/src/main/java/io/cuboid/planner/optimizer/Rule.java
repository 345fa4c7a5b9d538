package io.cuboid.planner.optimizer;

import io.cuboid.spi.plan.Plan;

/**
 * A rewrite of a plan that keeps its rows and the order and types of its columns. To add one, write
 * a class with a test beside it, and give it a place in {@link Optimizer}.
 */
interface Rule {
  Plan apply(Plan plan);

  /** A rule that looks at one node at a time, after that node's inputs. */
  interface BottomUp extends Rule {
    /** The node itself, if the rule does not apply to it. */
    Plan rewrite(Plan node);

    @Override
    default Plan apply(Plan plan) {
      return rewrite(plan.mapInputs(this::apply));
    }
  }
}
