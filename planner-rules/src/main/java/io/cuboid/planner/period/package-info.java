/**
 * Time metrics. Each group of a query has a set of days ({@link
 * io.cuboid.planner.period.DayGroups}), each metric maps that set to another ({@link
 * io.cuboid.planner.period.DayMapping}), and the fact is aggregated over the days that remain
 * ({@link io.cuboid.planner.period.TimeMetricAggregation}).
 */
@NullMarked
package io.cuboid.planner.period;

import org.jspecify.annotations.NullMarked;
