package io.cuboid.planner.optimizer;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/**
 * Turns {@code COUNT(x)} into {@code COUNT(*)} where x is never NULL, so that x need not be read.
 */
record SimplifyCountOfNonNull(Statistics statistics) implements Rule.BottomUp {
  @Override
  public Plan rewrite(Plan node) {
    if (node instanceof Plan.GroupingSets sets) {
      return new Plan.GroupingSets(simplify(sets.finest()), sets.sets());
    }
    return node instanceof Plan.Aggregate aggregate ? simplify(aggregate) : node;
  }

  private Plan.Aggregate simplify(Plan.Aggregate aggregate) {
    List<AggregateCall> calls =
        aggregate.calls().stream()
            .map(
                call ->
                    call.metadata().equals(FunctionMetadata.COUNT)
                            && !call.distinct()
                            && call.arguments().stream()
                                .allMatch(value -> statistics.isNeverNull(aggregate.input(), value))
                        ? new AggregateCall(
                            call.metadata(),
                            List.of(),
                            false,
                            call.filter(),
                            List.of(),
                            call.type())
                        : call)
            .toList();
    return new Plan.Aggregate(aggregate.input(), aggregate.keys(), calls, aggregate.names());
  }
}
