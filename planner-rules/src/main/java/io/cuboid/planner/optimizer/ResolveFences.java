package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.plan.Plan;

/**
 * Once filters are pushed down, closes each {@link OptimizationFence} that lies under a condition
 * that can fail, and removes the others.
 */
final class ResolveFences implements Rule {
  @Override
  public Plan apply(Plan plan) {
    return resolve(plan, false, false);
  }

  private Plan resolve(Plan node, boolean underCondition, boolean underFailure) {
    if (OptimizationFence.is(node)) {
      Plan rows = node.inputs().get(0);
      return underFailure && OptimizationFence.isNeededBy(rows)
          ? OptimizationFence.closed(apply(rows))
          : resolve(rows, underCondition, underFailure);
    }
    if (node instanceof Plan.Aggregate || node instanceof Plan.GroupingSets) {
      // A condition on keys has been pushed beneath it, and any other waits for whole groups.
      return node.mapInputs(this::apply);
    }
    boolean conditional =
        underCondition || node instanceof Plan.Filter || node instanceof Plan.Join;
    boolean failing =
        underFailure
            || (conditional && OptimizationFence.anyCanFail(Plans.expressions(node).stream()));
    return node.mapInputs(input -> resolve(input, conditional, failing));
  }
}
