/**
 * How rows are read: a {@link io.cuboid.spi.scan.ScanHandle} opens {@link
 * io.cuboid.spi.scan.Splits}, which each thread reads through a {@link io.cuboid.spi.scan.Cursor}.
 */
@NullMarked
package io.cuboid.spi.scan;

import org.jspecify.annotations.NullMarked;
