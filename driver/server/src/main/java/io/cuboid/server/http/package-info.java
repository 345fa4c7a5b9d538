/**
 * The HTTP server. {@link io.cuboid.server.http.HttpProtocolServer} gives each socket a thread, and
 * {@code Routes} passes each request to Avatica's protocol, the JSON API, the page's files or the
 * health check.
 */
@NullMarked
package io.cuboid.server.http;

import org.jspecify.annotations.NullMarked;
