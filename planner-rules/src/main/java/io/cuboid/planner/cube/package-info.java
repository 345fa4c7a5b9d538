/**
 * Cubes, the semantic layer: binds their definitions, and rewrites queries on them as aggregations
 * of their facts.
 *
 * <p>{@link io.cuboid.planner.cube.CubeBinder} makes a {@link io.cuboid.planner.cube.Cube} from its
 * definition. For a query, begin with {@link io.cuboid.planner.cube.CubeExpander}, which finds each
 * aggregation of a cube. {@code MeasureExpander} breaks its measures and metrics down into {@code
 * FactSubquery}s, one for each fact and context, and {@code FactSubqueryJoin} joins their results
 * on the groups. Facts are thus aggregated before they meet, and none repeats another's rows.
 */
@NullMarked
package io.cuboid.planner.cube;

import org.jspecify.annotations.NullMarked;
