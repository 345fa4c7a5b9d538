package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FanOutCheck;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.planner.fact.StarJoinView;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Rewrites an aggregation to read the smallest grouping set of a current rollup, in place of a fact
 * or a table.
 */
public record RollupMatcher(
    RollupCatalog rollups, FunctionRegistry functions, PlanningQueries queries) {
  /**
   * Matches a request to a cube's fact. No rollup matches under a row policy on the fact's tables,
   * since its totals include the hidden rows.
   */
  public Optional<Plan> answer(Cube cube, AggregateRequest request) {
    if (request.fact().readsUnderPolicy()) {
      return Optional.empty();
    }
    AggregateRequest pruned = request.pruned();
    String fact = request.fact().name();
    FanOutCheck check = new FanOutCheck(queries);
    return best(cube, pruned, summary -> summary.fact().name().equals(fact))
        .map(match -> match.answer(pruned, (rows, star) -> check.join(fact, rows, star)));
  }

  /** Notes a request that no rollup answered, for the suggestions. */
  public void recordMiss(Table target, AggregateRequest request) {
    if (!request.hints().noRollup() && !request.fact().readsUnderPolicy()) {
      RollupCandidate.of(target, request, functions).ifPresent(rollups::recordMiss);
    }
  }

  /**
   * Matches each aggregation of a table in a plan. Joins are not checked for fan-out here: one that
   * repeats the table's rows repeats the summary's alike, as SQL asks.
   */
  public Plan applyToTables(Plan plan) {
    Plan.Aggregate aggregate =
        Plans.aggregation(plan)
            .filter(found -> found.expressions().allMatch(Expr::isDeterministic))
            .orElse(null);
    Plan node = plan.mapInputs(this::applyToTables);
    if (aggregate == null) {
      return node;
    }
    for (StarJoinView view :
        StarJoinView.onScans(node.inputs().get(0), scan -> !scan.hints().noRollup())) {
      if (OptimizationFence.anyCanFail(view.star().conditions())
          && node.walk().anyMatch(OptimizationFence::is)) {
        // A rollup also holds the rows that a view leaves out.
        break;
      }
      Plan.Scan scan = view.center().firstScan();
      AggregateRequest request =
          new AggregateRequest(
              Fact.of(scan),
              view.star(),
              Plans.map(aggregate.keys(), view::rewrite),
              Plans.sets(plan),
              aggregate.calls().stream().map(call -> call.map(view::rewrite)).toList(),
              scan.hints());
      Optional<Plan> answer =
          best(scan.table(), request, summary -> true)
              .map(match -> match.answer(request, (rows, star) -> star.joinTo(rows)));
      if (answer.isPresent()) {
        return new Plan.Project(answer.get(), Plans.columns(answer.get()), Plans.names(plan));
      }
      recordMiss(scan.table(), request);
    }
    return node;
  }

  private Optional<RollupMatch> best(
      Table target, AggregateRequest request, Predicate<SummaryTable> ofFact) {
    if (request.hints().noRollup()) {
      return Optional.empty();
    }
    return rollups.current(target).stream()
        .filter(contents -> ofFact.test(contents.summary()))
        .flatMap(contents -> RollupMatch.of(request, contents, functions).stream())
        .min(Comparator.comparingLong(RollupMatch::rows));
  }
}
