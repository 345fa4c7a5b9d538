package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/** Names the result's columns. It adds a projection only where no node at the top has names. */
record NameOutputColumns(List<String> names) implements Rule {
  @Override
  public Plan apply(Plan plan) {
    if (Plans.names(plan).equals(names)) {
      return plan;
    }
    if (plan instanceof Plan.Project project) {
      return new Plan.Project(project.input(), project.expressions(), names);
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      return new Plan.Aggregate(aggregate.input(), aggregate.keys(), aggregate.calls(), names);
    }
    if (plan instanceof Plan.Sort || plan instanceof Plan.Limit) {
      return plan.mapInputs(this::apply);
    }
    return new Plan.Project(plan, Plans.columns(plan), names);
  }
}
