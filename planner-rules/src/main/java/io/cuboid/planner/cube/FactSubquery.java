package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.period.TimeStep;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.time.LocalDate;
import java.util.List;
import java.util.OptionalInt;

/**
 * One aggregation of one fact. Measures that have the same groups, filters and time steps share it.
 *
 * @param request its groups, joins and filters, without aggregate calls
 * @param keys the position in the slice of each of the request's keys
 * @param steps the time metrics that it is evaluated under, over the request's columns; usually
 *     none
 * @param lastDay where a time filter without an upper bound ends; used only with steps
 * @param per the joined table whose rows are counted once in each group, under {@code PER}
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

  /**
   * The grouping columns of its plan: the keys, then the index of the grouping set if there are
   * sets.
   */
  List<Expr> groupColumns(Plan answer) {
    List<Expr> columns = Plans.columns(answer);
    int end = columns.size();
    return Plans.concat(
        columns.subList(0, keys.size()),
        columns.subList(request.sets().isEmpty() ? end : end - 1, end));
  }
}
