/** {@code CREATE}, {@code ALTER} and {@code DROP}. */
@NullMarked
package io.cuboid.database.statement.ddl;

import org.jspecify.annotations.NullMarked;
