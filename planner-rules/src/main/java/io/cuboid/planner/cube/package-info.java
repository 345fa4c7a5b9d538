/**
 * Cubes: their definitions, and how a query on one becomes aggregations of its facts. {@link
 * io.cuboid.planner.cube.CubeExpander} is the way in.
 */
@NullMarked
package io.cuboid.planner.cube;

import org.jspecify.annotations.NullMarked;
