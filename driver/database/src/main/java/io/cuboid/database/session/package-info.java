/**
 * A database as a driver sees it: open a {@link io.cuboid.database.session.Session}, run a
 * statement, read its result. Every failure is a {@link io.cuboid.spi.error.CuboidException}.
 */
@NullMarked
package io.cuboid.database.session;

import org.jspecify.annotations.NullMarked;
