/** What each statement does. {@link io.cuboid.database.statement.Handlers} picks its handler. */
@NullMarked
package io.cuboid.database.statement;

import org.jspecify.annotations.NullMarked;
