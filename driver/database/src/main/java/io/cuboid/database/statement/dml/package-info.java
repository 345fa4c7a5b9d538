/** {@code INSERT}, {@code UPDATE} and {@code DELETE}. */
@NullMarked
package io.cuboid.database.statement.dml;

import org.jspecify.annotations.NullMarked;
