/** Builds, inspects and simplifies plans and expressions, for the binder and the rules alike. */
@NullMarked
package io.cuboid.planner.algebra;

import org.jspecify.annotations.NullMarked;
