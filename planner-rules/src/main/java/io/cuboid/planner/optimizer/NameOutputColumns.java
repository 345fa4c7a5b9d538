package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/** Gives a plan's columns their names, where it can without one more node. */
final class NameOutputColumns {
  private NameOutputColumns() {}

  static Plan apply(Plan plan, List<String> names) {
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
      return plan.mapInputs(input -> apply(input, names));
    }
    return new Plan.Project(plan, Plans.columns(plan), names);
  }
}
