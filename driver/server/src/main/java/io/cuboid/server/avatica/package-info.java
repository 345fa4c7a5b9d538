/**
 * Avatica's JSON protocol, which Cuboid's remote JDBC driver and Avatica's own clients speak.
 *
 * <p>A connection outlives any one socket: {@code ConnectionRegistry} finds it by its cookie, and a
 * {@code ClientConnection} answers its requests.
 */
@NullMarked
package io.cuboid.server.avatica;

import org.jspecify.annotations.NullMarked;
