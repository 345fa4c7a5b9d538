/**
 * Reads the sources: in parallel where they would keep each other waiting, and under dynamic
 * filters from joins.
 */
@NullMarked
package io.cuboid.engine.fetch;

import org.jspecify.annotations.NullMarked;
