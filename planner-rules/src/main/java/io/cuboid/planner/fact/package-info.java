/**
 * Fact tables with their star joins, and aggregations over them: the layer that cubes, time metrics
 * and rollups share.
 *
 * <p>Begin with {@link io.cuboid.planner.fact.Fact}. An {@link
 * io.cuboid.planner.fact.AggregateRequest} describes one GROUP BY over a fact, and {@link
 * io.cuboid.planner.fact.FactReader} turns it into a plan, over a rollup if one matches. Some
 * decisions depend on the data, such as whether a join fans out; {@link
 * io.cuboid.planner.fact.PlanningQueries} runs the small queries that settle them.
 */
@NullMarked
package io.cuboid.planner.fact;

import org.jspecify.annotations.NullMarked;
