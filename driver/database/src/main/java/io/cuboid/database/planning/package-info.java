/**
 * The catalog as the planner sees it for one statement, and the cache of plans. {@link
 * io.cuboid.database.planning.ReadGuard} is the one place where rights are enforced on reads.
 */
@NullMarked
package io.cuboid.database.planning;

import org.jspecify.annotations.NullMarked;
