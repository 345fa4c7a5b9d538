/**
 * One database, served to other processes. {@link io.cuboid.server.Server} opens a port for each
 * protocol: {@code postgres}, and {@code http}, which carries {@code avatica}, the {@code api} and
 * the {@code page}. What they share is in {@code net}.
 */
@NullMarked
package io.cuboid.server;

import org.jspecify.annotations.NullMarked;
