/**
 * Scalar expressions over the columns of a row, and the aggregate calls, window calls and sort keys
 * that are built from them.
 */
@NullMarked
package io.cuboid.spi.expr;

import org.jspecify.annotations.NullMarked;
