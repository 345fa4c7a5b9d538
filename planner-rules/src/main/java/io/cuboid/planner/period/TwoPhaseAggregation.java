package io.cuboid.planner.period;

import io.cuboid.planner.algebra.AggregateDecomposition;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Splits a request's aggregates in two phases: partial aggregates by the request's keys, and a
 * final merge over any union of those groups.
 *
 * @param first the partial phase, whose keys start with the request's
 * @param aggregates false if an aggregate cannot be split, as a median cannot; the first phase then
 *     passes on single rows
 * @param merge the final phase, over the first one's columns
 */
record TwoPhaseAggregation(
    AggregateRequest first, boolean aggregates, AggregateDecomposition merge) {
  static TwoPhaseAggregation of(AggregateRequest request, FunctionRegistry functions) {
    List<Expr> keys = new ArrayList<>(request.keys());
    // The arguments of DISTINCT calls become keys, so they must precede the partial aggregates.
    Map<AggregateCall, AggregateCall> overKeys = new HashMap<>();
    request.calls().stream()
        .filter(AggregateCall::distinct)
        .forEach(call -> overKeys.put(call, over(keys, call)));
    List<AggregateCall> partials = new ArrayList<>();
    Function<AggregateCall, Optional<AggregateCall>> merging =
        part -> {
          if (part.distinct()) {
            return Optional.of(Objects.requireNonNull(overKeys.get(part)));
          }
          Expr column = Plans.shift(Plans.slot(partials, part, part.type()), keys.size());
          return Optional.of(AggregateDecomposition.mergeCall(part, column, functions));
        };
    Optional<AggregateDecomposition> merge =
        AggregateDecomposition.of(request.calls(), functions, merging);
    if (merge.isPresent()) {
      return new TwoPhaseAggregation(
          request.groupedBy(keys, List.of()).withCalls(partials), true, merge.get());
    }
    List<AggregateCall> calls = request.calls().stream().map(call -> over(keys, call)).toList();
    return new TwoPhaseAggregation(
        request.groupedBy(keys, List.of()).withCalls(List.of()),
        false,
        new AggregateDecomposition(
            calls, Expr.columnsOf(calls.stream().map(AggregateCall::type).toList())));
  }

  Plan from(FactReader facts) {
    return aggregates ? facts.answer(first) : facts.rows(first);
  }

  boolean isInRollup(FactReader facts) {
    return aggregates && facts.fromRollup(first).isPresent();
  }

  /**
   * Rewrites a call to read its inputs from {@code keys}, to which it adds them. An argument is
   * computed only where the call's filter passes.
   */
  private static AggregateCall over(List<Expr> keys, AggregateCall call) {
    return call.map(
        value ->
            value instanceof Expr.Literal
                ? value
                : Plans.slot(
                    keys,
                    value.equals(call.filter()) ? value : Plans.onlyIf(call.filter(), value),
                    value.type()));
  }
}
