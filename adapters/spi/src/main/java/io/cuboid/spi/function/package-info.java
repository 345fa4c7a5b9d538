/**
 * The engine's functions and expression evaluator, as the planner and the sources use them. The
 * engine alone decides values.
 */
@NullMarked
package io.cuboid.spi.function;

import org.jspecify.annotations.NullMarked;
