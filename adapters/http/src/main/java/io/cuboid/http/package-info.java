/**
 * Cuboid's one HTTP client, on Apache HttpCore's blocking connections.
 *
 * <p>{@link io.cuboid.http.HttpClient} sends requests for the remote JDBC driver, Flink's SQL
 * Gateway and webhooks. {@link io.cuboid.http.RestClient} adds a source's options, retries and
 * error messages to it, for Elasticsearch and Kylin.
 */
@NullMarked
package io.cuboid.http;

import org.jspecify.annotations.NullMarked;
