/**
 * Binds a syntax tree straight to a plan: resolves its names, types its calls and passes each table
 * through the user's rights. Begin at {@link io.cuboid.planner.binder.Binder}. There is one binder
 * for each part of a query, from {@code QueryBinder} down to {@code ExpressionBinder}. What differs
 * between executions, such as arguments and tables, stays in the plan as a {@code Deferred} node.
 */
@NullMarked
package io.cuboid.planner.binder;

import org.jspecify.annotations.NullMarked;
