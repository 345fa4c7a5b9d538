package io.cuboid.http;

import java.util.List;
import java.util.Map;

/** A response of any status. Its body is a stream while it arrives, or the bytes once read. */
public record HttpResponse<T>(int status, List<Map.Entry<String, String>> headers, T body) {
  /** The values of a header, whose name may be in any case. */
  public List<String> header(String name) {
    return headers.stream()
        .filter(header -> header.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .toList();
  }

  public boolean succeeded() {
    return status / 100 == 2;
  }

  <B> HttpResponse<B> withBody(B other) {
    return new HttpResponse<>(status, headers, other);
  }
}
