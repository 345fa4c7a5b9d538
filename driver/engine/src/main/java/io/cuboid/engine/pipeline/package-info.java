/**
 * What operators are made of: their output as splits, the workers that read those, and the
 * resources they hold.
 */
@NullMarked
package io.cuboid.engine.pipeline;

import org.jspecify.annotations.NullMarked;
