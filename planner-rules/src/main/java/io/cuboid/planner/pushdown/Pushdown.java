package io.cuboid.planner.pushdown;

import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import java.util.HashMap;
import java.util.Map;

/**
 * Turns every scan into a fetch, and offers its source one more node after another, for as long as
 * the source computes them exactly. Then it asks each source for only the columns and rows that are
 * used.
 */
public final class Pushdown {
  private final AggregatePushdown aggregates;
  private final Map<Plan.Shared, Plan> sharedInputs = new HashMap<>();

  private Pushdown(FunctionRegistry functions) {
    aggregates = new AggregatePushdown(functions);
  }

  public static Plan apply(Plan plan, FunctionRegistry functions) {
    return new Pushdown(functions).push(plan);
  }

  private Plan push(Plan plan) {
    return LimitPushdown.apply(ProjectionPushdown.apply(offerUpwards(plan)));
  }

  /** Fetches are never equal, so all mentions must get the very same input to stay shared. */
  private Plan pushOnce(Plan.Shared shared) {
    Plan input = sharedInputs.get(shared);
    if (input == null) {
      input = push(shared.input());
      sharedInputs.put(shared, input);
    }
    return new Plan.Shared(shared.id(), shared.name(), input);
  }

  private Plan offerUpwards(Plan plan) {
    if (plan instanceof Plan.Shared shared) {
      return pushOnce(shared);
    }
    Plan node = plan.mapInputs(this::offerUpwards);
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
