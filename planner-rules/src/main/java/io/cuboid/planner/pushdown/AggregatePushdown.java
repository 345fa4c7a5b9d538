package io.cuboid.planner.pushdown;

import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import java.util.Optional;
import java.util.function.Function;

/** Has a source aggregate: wholly if it can, and otherwise in part, for the engine to finish. */
final class AggregatePushdown {
  private final FunctionRegistry functions;

  AggregatePushdown(FunctionRegistry functions) {
    this.functions = functions;
  }

  Plan apply(Plan.Aggregate aggregate) {
    Optional<ProjectedFetch> input = ProjectedFetch.of(aggregate.input());
    if (input.isEmpty()) {
      return inStages(aggregate, finishing -> finishing).orElse(aggregate);
    }
    ProjectedFetch rows = input.get();
    Plan.Aggregate whole = aggregate.over(rows.accepted(), rows::inline);
    PushdownResult answer = rows.source().offer(whole);
    if (answer instanceof PushdownResult.Exact exact) {
      return rows.fetchOf(whole, exact.handle());
    }
    Plan.Aggregate kept =
        whole.mapInputs(unused -> rows.withDeclined("the aggregation", answer).fetch());
    return inStages(kept, finishing -> finishing).orElse(kept);
  }

  /** The source aggregates by all the keys, and the engine derives each set from that. */
  Plan apply(Plan.GroupingSets sets) {
    Optional<Plan> staged =
        inStages(sets.finest(), finishing -> new Plan.GroupingSets(finishing, sets.sets()));
    if (staged.isPresent()) {
      return staged.get();
    }
    return ProjectedFetch.of(sets.input())
        .<Plan>map(
            rows -> {
              PushdownResult answer =
                  rows.source().offer(sets.finest().over(rows.accepted(), rows::inline));
              PushdownResult refusal =
                  answer instanceof PushdownResult.Declined
                      ? answer
                      : new PushdownResult.Declined(
                          "an aggregate cannot be derived from the finest set");
              return sets.mapInputs(unused -> rows.withDeclined("the aggregation", refusal).plan());
            })
        .orElse(sets);
  }

  private Optional<Plan> inStages(Plan.Aggregate aggregate, Function<Plan.Aggregate, Plan> finish) {
    if (!readsAggregatingSource(aggregate.input())) {
      return Optional.empty();
    }
    return TwoStageAggregation.of(aggregate, functions)
        .flatMap(
            stages ->
                PartialAggregatePushdown.below(aggregate.input(), stages)
                    .map(rows -> stages.finish(rows, finish)));
  }

  private static boolean readsAggregatingSource(Plan plan) {
    return plan instanceof Plan.Fetch fetch
        ? Source.of(fetch.scan().table()).mayAggregate()
        : plan.inputs().stream().anyMatch(AggregatePushdown::readsAggregatingSource);
  }
}
