/**
 * Time metrics: period-over-period, period-to-date, rolling windows and semi-additive balances.
 *
 * <p>Begin with {@link io.cuboid.planner.period.TimeMetricAggregation}. During planning, each group
 * of a query gets its set of days ({@code DayGroups}), and each {@link
 * io.cuboid.planner.period.TimeStep} of the metric maps that set to another ({@code DayMapping}).
 * The plan is then ordinary: the fact, aggregated by day or month, joined to a bridge table that
 * says which group reads which day. Expressions about time are evaluated on a {@link
 * io.cuboid.planner.period.DateSpine}, so days without rows count too.
 */
@NullMarked
package io.cuboid.planner.period;

import org.jspecify.annotations.NullMarked;
