/**
 * Rollups, which are pre-aggregations of a cube or a table: their layout, the plans that fill them,
 * and the rewriting of queries to read them.
 *
 * <p>{@link io.cuboid.planner.rollup.RollupBinder} makes a {@link io.cuboid.planner.rollup.Rollup},
 * which has one {@link io.cuboid.planner.rollup.SummaryTable} for each fact. For queries, begin
 * with {@link io.cuboid.planner.rollup.RollupMatcher}; for refreshes, with {@link
 * io.cuboid.planner.rollup.SummaryLoad}. The database stores the rows and knows which are current,
 * behind {@link io.cuboid.planner.rollup.RollupCatalog}.
 */
@NullMarked
package io.cuboid.planner.rollup;

import org.jspecify.annotations.NullMarked;
