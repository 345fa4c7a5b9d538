package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.AggregateDecomposition;
import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.ExpressionRewriter;
import io.cuboid.planner.fact.StarJoin;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * A grouping set of a summary table that can answer a request, and how to merge its partial
 * aggregates.
 */
record RollupMatch(int set, RollupCatalog.StoredSummary contents, AggregateDecomposition merge) {
  /** The matching set with the fewest rows, if any matches. */
  static Optional<RollupMatch> of(
      AggregateRequest request, RollupCatalog.StoredSummary contents, FunctionRegistry functions) {
    SummaryTable summary = contents.summary();
    return summary.sets().keySet().stream()
        .sorted(Comparator.comparingLong(contents::rows))
        .flatMap(
            set ->
                merge(request, summary, summary.rewriterFor(set), functions)
                    .map(merge -> new RollupMatch(set, contents, merge))
                    .stream())
        .findFirst();
  }

  private static Optional<AggregateDecomposition> merge(
      AggregateRequest request,
      SummaryTable summary,
      ExpressionRewriter rewriter,
      FunctionRegistry functions) {
    return request.keysAndConditions().allMatch(rewriter::covers)
        ? AggregateDecomposition.of(
            request.calls(), functions, part -> merging(part, summary, rewriter, functions))
        : Optional.empty();
  }

  /**
   * The call that computes one part of an aggregate from the summary. It merges a stored partial
   * aggregate whose filter lacks only conditions on keys, or else aggregates the keys themselves if
   * duplicates do not matter.
   */
  private static Optional<AggregateCall> merging(
      AggregateCall part,
      SummaryTable summary,
      ExpressionRewriter rewriter,
      FunctionRegistry functions) {
    boolean asBitmap = part.function().equals(FunctionRegistry.BITMAP);
    for (AggregateCall held : summary.partials()) {
      List<Expr> more =
          part.conditions().stream()
              .filter(condition -> !held.conditions().contains(condition))
              .toList();
      boolean alike =
          asBitmap
              ? held.distinct()
              : held.function().equals(part.function()) && held.distinct() == part.distinct();
      if (alike
          && held.arguments().equals(part.arguments())
          && part.conditions().containsAll(held.conditions())
          && more.stream().allMatch(rewriter::covers)) {
        AggregateCall merging =
            asBitmap
                ? AggregateDecomposition.mergeCall(part, summary.column(held), functions)
                : summary.merging(held, functions);
        return Optional.of(merging.where(Plans.map(more, rewriter::apply)));
      }
    }
    return Optional.of(part)
        .filter(call -> call.ignoresRepeats() && call.expressions().allMatch(rewriter::covers))
        .map(call -> call.map(rewriter::apply));
  }

  long rows() {
    return contents.rows(set);
  }

  /**
   * The request's plan. {@code join} applies the query's own joins and filters to the set's rows.
   */
  Plan answer(AggregateRequest request, BiFunction<Plan, StarJoin, StarJoin.Joined> join) {
    ExpressionRewriter rewriter = contents.summary().rewriterFor(set);
    Plan stored = new Plan.Scan(contents.table(), request.hints());
    Plan rows =
        new Plan.Filter(
            stored, new Expr.Compare(Comparison.EQUAL, SummaryTable.SET, Literals.integer(set)));
    StarJoin.Joined joined =
        join.apply(rows, request.star().rewritten(Plans.width(rows), rewriter::apply));
    List<AggregateCall> calls =
        merge.calls().stream().map(call -> call.map(joined.remap())).toList();
    List<Expr> keys = Plans.map(request.keys(), key -> joined.remap().apply(rewriter.apply(key)));
    return new AggregateDecomposition(calls, merge.results())
        .apply(joined.plan(), keys, request.sets());
  }
}
