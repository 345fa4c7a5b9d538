/**
 * The {@code olap} procedures, which take a JSON request for groups, aggregates, slices and pivots,
 * and run it as a SELECT.
 *
 * <p>Begin with {@link io.cuboid.planner.olap.OlapTranslator}. {@code LenientJsonReader} reads the
 * text, {@code OlapRequest} checks its shape, and the SELECT is built from {@code SqlFragment}s as
 * a syntax tree, so that no user's text is ever pasted into SQL that runs.
 */
@NullMarked
package io.cuboid.planner.olap;

import org.jspecify.annotations.NullMarked;
