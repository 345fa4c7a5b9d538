package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.Fallibility;
import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.RowPolicyBarrier;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.stream.Stream;

/**
 * Stops a query's conditions from being evaluated on rows that a fact's WHERE, or a view over its
 * cube, hides: an error such as a failed cast would reveal their values. A star join has all its
 * filters in one list, so those that hide rows are repeated as policies, which run first.
 */
final class FactSecurityBarrier {
  private FactSecurityBarrier() {}

  /**
   * A view's filters cannot be told from the query's here, so every filter that cannot fail is
   * treated as a view's.
   */
  static AggregateRequest ofFilters(AggregateRequest request) {
    if (!OptimizationFence.anyCanFail(request.star().conditions())) {
      return request;
    }
    Stream<Expr> safe = request.star().filters().stream().filter(Fallibility::cannotFail);
    return request.where(safe.map(RowPolicyBarrier::of).toList());
  }

  /** Joins {@code star}, which holds both the fact's joins and the request's, to {@code center}. */
  static StarJoin.Joined join(
      FanOutCheck fanOutCheck, AggregateRequest request, Plan center, StarJoin star) {
    Fact fact = request.fact();
    StarJoin guarded = star;
    if (OptimizationFence.anyCanFail(request.star().conditions())) {
      Expr own =
          Expr.allOf(
              fact.star().filters().stream().filter(each -> !RowPolicyBarrier.is(each)).toList());
      guarded =
          star.withFilters(
              Plans.concat(
                  star.filters(), List.of(RowPolicyBarrier.of(own), OptimizationFence.MARK)));
    }
    StarJoin.Joined joined = fanOutCheck.join(fact.name(), center, guarded);
    // Filters above the cube are pushed down later, and must stop here too.
    return new StarJoin.Joined(
        OptimizationFence.around(joined.plan()), joined.remap(), joined.joins());
  }
}
