/**
 * Binds the definition of a wide table, a join of outside tables that is kept current from their
 * change log. {@link io.cuboid.planner.wide.WideBinder} resolves its names and expressions; the
 * wide-tables module checks and maintains the result.
 */
@NullMarked
package io.cuboid.planner.wide;

import org.jspecify.annotations.NullMarked;
