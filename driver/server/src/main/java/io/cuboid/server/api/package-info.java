/**
 * The JSON API, which the page uses.
 *
 * <p>{@link io.cuboid.server.api.JsonApi} lists the routes. Each is a function of a {@code
 * ApiCall}, which runs ordinary statements in a session of the caller's login, so rights are
 * checked where they are for any other client.
 */
@NullMarked
package io.cuboid.server.api;

import org.jspecify.annotations.NullMarked;
