package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Merge;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.Request;
import io.cuboid.planner.fact.Restating;
import io.cuboid.planner.fact.Star;
import io.cuboid.spi.function.Functions;
import io.cuboid.spi.plan.AggregateCall;
import io.cuboid.spi.plan.Comparison;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** One set of a rollup that can answer a request. */
record Match(int set, Rollups.Contents contents, Merge merge) {
  /** The smallest of a summary's sets that can. */
  static Optional<Match> of(Request request, Rollups.Contents contents, Functions functions) {
    Summary summary = contents.summary();
    return summary.sets().keySet().stream()
        .sorted(Comparator.comparingLong(contents::rows))
        .flatMap(
            set ->
                merge(request, summary, summary.from(set), functions)
                    .map(merge -> new Match(set, contents, merge))
                    .stream())
        .findFirst();
  }

  private static Optional<Merge> merge(
      Request request, Summary summary, Restating restating, Functions functions) {
    return Stream.concat(request.keys().stream(), request.star().conditions())
            .allMatch(restating::covers)
        ? Merge.of(request.calls(), functions, part -> merging(part, summary, restating, functions))
        : Optional.empty();
  }

  /**
   * From a stored result whose filter lacks only conditions on keys, or else from the keys
   * themselves.
   */
  private static Optional<AggregateCall> merging(
      AggregateCall part, Summary summary, Restating restating, Functions functions) {
    boolean asBitmap = part.function().equals(Functions.BITMAP);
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
          && more.stream().allMatch(restating::covers)) {
        AggregateCall merging =
            asBitmap
                ? Merge.over(part, summary.column(held), functions)
                : summary.merging(held, functions);
        return Optional.of(merging.where(Plans.map(more, restating::apply)));
      }
    }
    return Optional.of(part)
        .filter(call -> call.ignoresRepeats() && call.expressions().allMatch(restating::covers))
        .map(call -> call.map(restating::apply));
  }

  long rows() {
    return contents.rows(set);
  }

  /** The request's answer, given how to lay its star around the set's rows. */
  Plan answer(Request request, BiFunction<Plan, Star, Star.Joined> join) {
    Restating restating = contents.summary().from(set);
    Plan stored = new Plan.Scan(contents.table(), request.hints());
    Plan rows =
        new Plan.Filter(
            stored, new Expr.Compare(Comparison.EQUAL, Summary.SET, Literals.integer(set)));
    Star.Joined joined =
        join.apply(rows, request.star().restated(Plans.width(rows), restating::apply));
    return new Merge(
            merge.calls().stream().map(call -> call.map(joined.place())).toList(), merge.results())
        .apply(
            joined.plan(),
            Plans.map(request.keys(), key -> joined.place().apply(restating.apply(key))),
            request.sets());
  }
}
