/**
 * Requests to {@code olap}: text is read into {@link io.cuboid.planner.olap.JsonValue}s, checked
 * into a {@link io.cuboid.planner.olap.OlapRequest} and built, {@link
 * io.cuboid.planner.olap.SqlFragment} by phrase, into an ordinary SELECT.
 */
@NullMarked
package io.cuboid.planner.olap;

import org.jspecify.annotations.NullMarked;
