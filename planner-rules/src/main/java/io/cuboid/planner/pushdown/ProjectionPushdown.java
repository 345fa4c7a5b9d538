package io.cuboid.planner.pushdown;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Stops fetching the columns that only the source's own filters and joins need. */
final class ProjectionPushdown {
  private ProjectionPushdown() {}

  static Plan apply(Plan plan) {
    Optional<Plan> narrowed = Optional.empty();
    if (plan instanceof Plan.Shared) {
      return plan;
    } else if (plan instanceof Plan.Project project) {
      narrowed =
          narrow(
              project,
              project.expressions().stream(),
              (rows, rewrite) ->
                  new Plan.Project(
                      rows, project.expressions().stream().map(rewrite).toList(), project.names()));
    } else if (plan instanceof Plan.Aggregate aggregate) {
      narrowed = narrow(aggregate, aggregate.expressions(), aggregate::over);
    } else if (plan instanceof Plan.GroupingSets sets) {
      return new Plan.GroupingSets((Plan.Aggregate) apply(sets.finest()), sets.sets());
    }
    return narrowed.orElseGet(() -> plan.mapInputs(ProjectionPushdown::apply));
  }

  private static Optional<Plan> narrow(
      Plan.Unary node, Stream<Expr> reads, BiFunction<Plan, UnaryOperator<Expr>, Plan> rebuild) {
    return ProjectedFetch.of(node.input())
        .map(
            input -> {
              Plan.Fetch fetch = input.fetch();
              List<Integer> used =
                  reads
                      .flatMap(read -> input.inline(read).references().stream().boxed())
                      .distinct()
                      .sorted()
                      .toList();
              List<Expr> all = Expr.columnsOf(fetch.types());
              Plan choice =
                  new Plan.Project(
                      fetch.accepted(),
                      used.stream().map(all::get).toList(),
                      used.stream().map(at -> fetch.columns().get(at).name()).toList());
              return used.size() < all.size()
                      && input.source().offer(choice) instanceof PushdownResult.Exact exact
                  ? rebuild.apply(
                      input.fetchOf(choice, exact.handle()),
                      read -> input.inline(read).renumber(used::indexOf))
                  : rebuild.apply(fetch, input::inline);
            });
  }
}
