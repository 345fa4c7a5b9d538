package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.period.TimeStep;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Plan;
import java.time.LocalDate;
import java.util.List;
import java.util.OptionalInt;

/**
 * One aggregation of one fact that a query needs.
 *
 * @param request as yet without calls
 * @param keys the positions in its slice of the request's keys
 * @param steps how its days differ from the groups' own, over the request's star; none for most
 * @param lastDay where a time filter without an upper end stops, if it has steps
 * @param per the fact's link, each of whose rows it counts once in a group
 */
record FactSubquery(
    AggregateRequest request,
    List<Integer> keys,
    List<TimeStep> steps,
    LocalDate lastDay,
    OptionalInt per) {
  FactSubquery per(OptionalInt link) {
    return new FactSubquery(request, keys, steps, lastDay, link);
  }

  /** Its answer's columns that tell the groups apart: the keys, and then any set's number. */
  List<Expr> groupColumns(Plan answer) {
    List<Expr> columns = Plans.columns(answer);
    int end = columns.size();
    return Plans.concat(
        columns.subList(0, keys.size()),
        columns.subList(request.sets().isEmpty() ? end : end - 1, end));
  }
}
