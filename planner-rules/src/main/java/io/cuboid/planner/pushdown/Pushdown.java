package io.cuboid.planner.pushdown;

import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;

/**
 * Turns every scan into a fetch, and grows each fetch upwards for as long as its source can compute
 * the next node exactly. Then the fetches shed the columns and rows that nothing above them uses.
 */
public final class Pushdown {
  private final AggregatePushdown aggregates;

  private Pushdown(FunctionRegistry functions) {
    aggregates = new AggregatePushdown(functions);
  }

  public static Plan apply(Plan plan, FunctionRegistry functions) {
    return LimitPushdown.apply(ProjectionPushdown.apply(new Pushdown(functions).grow(plan)));
  }

  private Plan grow(Plan plan) {
    Plan node = plan.mapInputs(this::grow);
    if (node instanceof Plan.Scan scan) {
      return ProjectedFetch.fetch(scan);
    } else if (node instanceof Plan.Filter filter) {
      return FilterPushdown.apply(filter);
    } else if (node instanceof Plan.Join join) {
      return JoinPushdown.apply(join);
    } else if (node instanceof Plan.Aggregate aggregate) {
      return aggregates.apply(aggregate);
    } else if (node instanceof Plan.GroupingSets sets) {
      return aggregates.apply(sets);
    }
    return node;
  }
}
