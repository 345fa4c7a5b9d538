package io.cuboid.planner.pushdown;

import io.cuboid.planner.explain.ExprPrinter;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Sends a source the conjuncts that it accepts, and keeps those that it does not apply exactly. */
final class FilterPushdown {
  private FilterPushdown() {}

  static Plan apply(Plan.Filter filter) {
    return ProjectedFetch.of(filter.input())
        .map(input -> push(input.inline(filter.condition()).conjuncts(), input))
        .orElse(filter);
  }

  private static Plan push(List<Expr> conjuncts, ProjectedFetch input) {
    ProjectedFetch projected = input;
    List<Expr> sent = new ArrayList<>();
    List<Expr> kept = new ArrayList<>();
    for (Expr conjunct : conjuncts) {
      PushdownResult answer = input.source().offer(input.accepted().filtered(List.of(conjunct)));
      if (!(answer instanceof PushdownResult.Declined)) {
        sent.add(conjunct);
      }
      if (!(answer instanceof PushdownResult.Exact)) {
        kept.add(conjunct);
        projected =
            projected.withDeclined(ExprPrinter.of(conjunct, input.fetch().columns()), answer);
      }
    }
    Plan.Fetch fetch = projected.fetch();
    if (!sent.isEmpty()) {
      Plan.Filter together = input.accepted().filtered(sent);
      PushdownResult answer = input.source().offer(together);
      if (answer instanceof PushdownResult.Exact exact) {
        fetch = projected.fetchOf(together, exact.handle());
      } else if (answer instanceof PushdownResult.Superset superset) {
        fetch = projected.fetchOf(together, superset.handle());
        // Any conjunct that was sent may be the inexact one, even one that was sent earlier.
        Stream<Expr> everySent = together.condition().conjuncts().stream();
        kept = Stream.concat(everySent, conjuncts.stream()).distinct().toList();
      } else {
        fetch = projected.withDeclined("the filter", answer).fetch();
        kept = conjuncts;
      }
    }
    return input.over(kept.isEmpty() ? fetch : new Plan.Filter(fetch, Expr.allOf(kept)));
  }
}
