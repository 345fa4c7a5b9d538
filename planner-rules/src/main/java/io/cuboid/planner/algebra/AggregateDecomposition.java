package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Computes aggregates from partial results over finer groups, as a sum from sums and an average
 * from sums and counts.
 *
 * @param calls the aggregates that merge the partial results
 * @param results the value of each wanted aggregate, as an expression over {@code calls}
 */
public record AggregateDecomposition(List<AggregateCall> calls, List<Expr> results) {

  /**
   * Empty if an aggregate cannot be decomposed, as a median cannot, or if a partial result is
   * missing.
   *
   * @param merging gives the call that merges one of the {@link #parts}, if it is available
   */
  public static Optional<AggregateDecomposition> of(
      List<AggregateCall> wanted,
      FunctionRegistry functions,
      Function<AggregateCall, Optional<AggregateCall>> merging) {
    List<AggregateCall> calls = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (AggregateCall call : wanted) {
      List<AggregateCall> parts = parts(call, functions);
      List<Expr> merged =
          parts.stream()
              .flatMap(part -> merging.apply(part).stream())
              .map(merge -> Plans.slot(calls, merge, merge.type()))
              .toList();
      if (parts.isEmpty() || merged.size() < parts.size()) {
        return Optional.empty();
      }
      results.add(result(call, merged, functions).as(call.type()));
    }
    return Optional.of(new AggregateDecomposition(calls, results));
  }

  /** The partial results that an aggregate is made of; none if it cannot be split. */
  public static List<AggregateCall> parts(AggregateCall call, FunctionRegistry functions) {
    if (call.distinct() || call.has(Property.ADDITIVE) || call.has(Property.SELF_MERGING)) {
      return List.of(call);
    }
    return !call.function().equals("avg")
        ? List.of()
        : Stream.of("sum", "count")
            .map(part -> functions.bindAggregate(part, call.arguments()).where(call.conditions()))
            .toList();
  }

  /** The call that merges a column of partial results. */
  public static AggregateCall mergeCall(
      AggregateCall part, Expr column, FunctionRegistry functions) {
    return functions.bindAggregate(
        part.has(Property.ADDITIVE) ? "sum" : part.function(), List.of(column));
  }

  /** A call's value in a group that may have no rows of its own, where a count is 0. */
  public static Expr orEmptyGroupValue(AggregateCall call, Expr value, FunctionRegistry functions) {
    return call.has(Property.COUNTS) ? orZero(value, functions) : value;
  }

  private static Expr orZero(Expr count, FunctionRegistry functions) {
    return functions.bindScalar("coalesce", List.of(count.as(Type.BIGINT), Literals.bigint(0)));
  }

  private static Expr result(AggregateCall call, List<Expr> merged, FunctionRegistry functions) {
    if (merged.size() == 2) {
      return functions.bindScalar(
          "/", List.of(merged.get(0).as(Type.DOUBLE), orZero(merged.get(1), functions)));
    }
    return call.function().equals("count") && !call.distinct()
        ? orZero(merged.get(0), functions)
        : merged.get(0);
  }

  /** The keys, the wanted aggregates and, if there are grouping sets, the number of each row's. */
  public Plan apply(Plan rows, List<Expr> keys, List<List<Integer>> sets) {
    Plan merged = Plans.aggregate(rows, keys, sets, calls);
    List<Expr> columns = Plans.columns(merged);
    List<Expr> outputs = new ArrayList<>(columns.subList(0, keys.size()));
    results.forEach(result -> outputs.add(Plans.shift(result, keys.size())));
    outputs.addAll(columns.subList(keys.size() + calls.size(), columns.size()));
    return Plans.project(merged, outputs);
  }
}
