/**
 * Rewrites of a plan that keep its answer, one to a class. {@link
 * io.cuboid.planner.optimizer.Optimizer} has their order.
 */
@NullMarked
package io.cuboid.planner.optimizer;

import org.jspecify.annotations.NullMarked;
