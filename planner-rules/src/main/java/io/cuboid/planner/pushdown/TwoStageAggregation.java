package io.cuboid.planner.pushdown;

import io.cuboid.planner.algebra.AggregateDecomposition;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An aggregation in two stages: partial results over finer groups, and a merge of those. The merge
 * reads the input's columns with the partial results after them.
 */
public final class TwoStageAggregation {
  private final Plan.Aggregate aggregate;
  private final List<AggregateCall> partials;
  private final List<AggregateCall> merges;
  private final List<Expr> results;

  private TwoStageAggregation(
      Plan.Aggregate aggregate, List<AggregateCall> partials, AggregateDecomposition merge) {
    this.aggregate = aggregate;
    this.partials = partials;
    merges = merge.calls();
    results = Plans.map(merge.results(), result -> Plans.shift(result, aggregate.keys().size()));
  }

  /** The stages, unless some aggregate, such as a median, needs all of its rows at once. */
  public static Optional<TwoStageAggregation> of(
      Plan.Aggregate aggregate, FunctionRegistry functions) {
    List<AggregateCall> partials = new ArrayList<>();
    int width = Plans.width(aggregate.input());
    return AggregateDecomposition.of(
            aggregate.calls(),
            functions,
            part -> Optional.of(merging(part, partials, width, functions)))
        .filter(merge -> aggregate.expressions().allMatch(Expr::isDeterministic))
        .map(merge -> new TwoStageAggregation(aggregate, partials, merge));
  }

  /** Over the input's columns. */
  List<AggregateCall> partials() {
    return partials;
  }

  /** What the partial aggregation must group by: the keys, and the arguments of distinct calls. */
  List<Expr> partialKeys() {
    Stream<Expr> distinctValues =
        merges.stream()
            .filter(TwoStageAggregation::needsDistinctValues)
            .flatMap(AggregateCall::expressions);
    return Stream.concat(aggregate.keys().stream(), distinctValues).toList();
  }

  /**
   * The aggregation's rows.
   *
   * @param rows one column for each of {@link #partialKeys()}, and then one for each partial result
   * @param grouping what to make of the merging aggregation; it may add columns at the end
   */
  public Plan finish(Plan rows, Function<Plan.Aggregate, Plan> grouping) {
    List<Expr> partialKeys = partialKeys();
    List<Expr> columns = Expr.columnsOf(rows.types());
    int keys = aggregate.keys().size();
    int inputWidth = Plans.width(aggregate.input());
    List<String> names = new ArrayList<>(aggregate.names().subList(0, keys));
    IntStream.range(0, merges.size()).forEach(at -> names.add("merged" + (at + 1)));
    Plan merged =
        grouping.apply(
            new Plan.Aggregate(rows, aggregate.keys(), merges, names)
                .over(
                    rows,
                    expression ->
                        expression instanceof Expr.Literal
                            ? expression
                            : partialKeys.contains(expression)
                                ? columns.get(partialKeys.indexOf(expression))
                                : expression.renumber(at -> at - inputWidth + partialKeys.size())));

    List<Expr> mergedColumns = Expr.columnsOf(merged.types());
    List<Expr> outputs = new ArrayList<>(mergedColumns.subList(0, keys));
    outputs.addAll(results);
    outputs.addAll(mergedColumns.subList(names.size(), mergedColumns.size()));
    List<String> outputNames = new ArrayList<>(aggregate.names());
    merged.columns().stream().skip(names.size()).map(Column::name).forEach(outputNames::add);
    return new Plan.Project(merged, outputs, outputNames);
  }

  private static boolean needsDistinctValues(AggregateCall call) {
    return call.distinct() || call.function().equals(FunctionRegistry.BITMAP);
  }

  /**
   * A distinct call has no partial result: its arguments become keys of the partial aggregation.
   */
  private static AggregateCall merging(
      AggregateCall part,
      List<AggregateCall> partials,
      int inputWidth,
      FunctionRegistry functions) {
    return needsDistinctValues(part)
        ? part
        : AggregateDecomposition.mergeCall(
            part, Plans.shift(Plans.slot(partials, part, part.type()), inputWidth), functions);
  }
}
