/** The connector contract, between Cuboid and anything that rows come from. */
@NullMarked
package io.cuboid.spi.source;

import org.jspecify.annotations.NullMarked;
