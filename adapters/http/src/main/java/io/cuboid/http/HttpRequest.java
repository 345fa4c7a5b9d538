package io.cuboid.http;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request with an optional JSON body.
 *
 * @param path appended to the client's base URL, and already percent-encoded
 * @param timeout how long the server may go without accepting or sending a byte; zero is no limit
 */
public record HttpRequest(
    String method,
    String path,
    Map<String, String> headers,
    byte @Nullable [] json,
    Duration timeout) {
  public HttpRequest(String method, String path, byte @Nullable [] json, Duration timeout) {
    this(method, path, Map.of(), json, timeout);
  }

  public HttpRequest withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new HttpRequest(method, path, more, json, timeout);
  }

  /** Leaves out the path and the headers, which may hold secrets. */
  @Override
  public String toString() {
    return method + " request";
  }
}
