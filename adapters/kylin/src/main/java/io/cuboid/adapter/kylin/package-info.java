/**
 * Apache Kylin as a source. A cube holds sums, not the rows that went into them, so a pushed-down
 * plan becomes either a {@code KylinAggregation} or an {@code UnsupportedScan}, which refuses to
 * open.
 */
@NullMarked
package io.cuboid.adapter.kylin;

import org.jspecify.annotations.NullMarked;
