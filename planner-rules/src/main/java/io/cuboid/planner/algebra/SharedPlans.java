package io.cuboid.planner.algebra;

import io.cuboid.spi.plan.Plan;

/** Inlines {@link Plan.Shared} nodes. */
public final class SharedPlans {
  private SharedPlans() {}

  /** The plan with each mention computed on its own, even if that gives it other rows. */
  public static Plan inlineAll(Plan plan) {
    return plan instanceof Plan.Shared shared
        ? inlineAll(shared.input())
        : plan.mapInputs(SharedPlans::inlineAll);
  }
}
