/** The procedures of {@code CALL}. */
@NullMarked
package io.cuboid.database.statement.procedure;

import org.jspecify.annotations.NullMarked;
