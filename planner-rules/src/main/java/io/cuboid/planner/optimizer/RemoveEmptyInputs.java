package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/** Drops the branches of a UNION ALL that filters have left without rows. */
final class RemoveEmptyInputs implements Rule.BottomUp {
  @Override
  public Plan rewrite(Plan node) {
    if (!(node instanceof Plan.UnionAll)) {
      return node;
    }
    List<Plan> branches = node.inputs().stream().filter(input -> !isEmpty(input)).toList();
    if (branches.isEmpty() || branches.size() == node.inputs().size()) {
      return node;
    }
    Plan rest = branches.size() == 1 ? branches.get(0) : new Plan.UnionAll(branches);
    return new Plan.Project(rest, Plans.columns(rest), Plans.names(node));
  }

  private static boolean isEmpty(Plan plan) {
    return plan instanceof Plan.Project project
        ? isEmpty(project.input())
        : plan instanceof Plan.Rows rows && rows.rows().isEmpty();
  }
}
