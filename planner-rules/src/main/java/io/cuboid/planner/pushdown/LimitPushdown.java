package io.cuboid.planner.pushdown;

import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import java.util.List;

/** Asks a source for no more rows than a limit or a top-N can use. The engine still applies it. */
final class LimitPushdown {
  private LimitPushdown() {}

  static Plan apply(Plan plan) {
    Plan node = plan instanceof Plan.Shared ? plan : plan.mapInputs(LimitPushdown::apply);
    if (node instanceof Plan.Limit limit && limit.count() < Plan.Limit.ALL - limit.offset()) {
      return limit.mapInputs(input -> first(limit.offset() + limit.count(), input));
    }
    return node;
  }

  private static Plan first(long count, Plan plan) {
    if (plan instanceof Plan.Project) {
      return plan.mapInputs(input -> first(count, input));
    }
    return plan instanceof Plan.Sort sort
        ? sort.mapInputs(input -> first(count, sort.keys(), input))
        : first(count, List.of(), plan);
  }

  private static Plan first(long count, List<SortKey> order, Plan plan) {
    return ProjectedFetch.of(plan)
        .map(
            rows -> {
              List<SortKey> keys = order.stream().map(key -> key.map(rows::inline)).toList();
              Plan sorted = keys.isEmpty() ? rows.accepted() : new Plan.Sort(rows.accepted(), keys);
              Plan limited = new Plan.Limit(sorted, 0, count);
              PushdownResult answer = rows.source().offer(limited);
              return answer instanceof PushdownResult.Exact exact
                  ? rows.over(rows.fetchOf(limited, exact.handle()))
                  : rows.withDeclined(keys.isEmpty() ? "the limit" : "the top-N", answer).plan();
            })
        .orElse(plan);
  }
}
