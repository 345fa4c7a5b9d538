/** The one exception that Cuboid throws, its SQLStates, and the cancellation of a statement. */
@NullMarked
package io.cuboid.spi.error;

import org.jspecify.annotations.NullMarked;
