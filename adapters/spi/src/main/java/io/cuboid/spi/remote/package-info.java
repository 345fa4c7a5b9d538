/**
 * What the adapters of remote servers share: taking a pushdown apart, refusing one, streaming rows,
 * timeouts and TLS trust.
 */
@NullMarked
package io.cuboid.spi.remote;

import org.jspecify.annotations.NullMarked;
