/**
 * The plan language: the engine runs it, sources are offered it for pushdown and EXPLAIN prints it.
 */
@NullMarked
package io.cuboid.spi.plan;

import org.jspecify.annotations.NullMarked;
