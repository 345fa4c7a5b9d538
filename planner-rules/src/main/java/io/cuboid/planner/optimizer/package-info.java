/**
 * The rules that make a plan cheaper, one to a class. {@link io.cuboid.planner.optimizer.Optimizer}
 * lists them in order.
 */
@NullMarked
package io.cuboid.planner.optimizer;

import org.jspecify.annotations.NullMarked;
