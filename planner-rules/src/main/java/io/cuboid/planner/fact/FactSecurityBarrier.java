package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.Barrier;
import io.cuboid.planner.algebra.Failures;
import io.cuboid.planner.algebra.Fence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/**
 * Keeps a query's conditions that can fail from the rows that a fact, or a view of its cube, leaves
 * out. A star has all filters in one list, so those that hide rows are repeated as policies.
 */
final class FactSecurityBarrier {
  private FactSecurityBarrier() {}

  /** A view's filters look like the query's own here, so all that cannot fail count as a view's. */
  static AggregateRequest ofFilters(AggregateRequest request) {
    return Fence.stops(request.star().conditions())
        ? request.where(
            request.star().filters().stream()
                .filter(Failures::isImpossible)
                .map(Barrier::of)
                .toList())
        : request;
  }

  /** Lays the fact's star and the request's, given as one, around the fact's center. */
  static StarJoin.Joined join(
      FanOutCheck fanOutCheck, AggregateRequest request, Plan center, StarJoin star) {
    Fact fact = request.fact();
    StarJoin guarded = star;
    if (Fence.stops(request.star().conditions())) {
      Expr own =
          Expr.allOf(fact.star().filters().stream().filter(each -> !Barrier.is(each)).toList());
      guarded =
          new StarJoin(
              star.centerWidth(),
              star.links(),
              Plans.concat(star.filters(), List.of(Barrier.of(own), Fence.MARK)));
    }
    StarJoin.Joined joined = fanOutCheck.join(fact.name(), center, guarded);
    // Conditions on the cube's rows are pushed down later.
    return new StarJoin.Joined(Fence.around(joined.plan()), joined.remap(), joined.joins());
  }
}
