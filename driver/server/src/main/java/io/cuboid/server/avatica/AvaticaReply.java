package io.cuboid.server.avatica;

import io.cuboid.spi.error.CuboidException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One of Avatica's responses, as it is put together. */
final class AvaticaReply {
  private static final String FAILURE = "error";

  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final Map<String, Object> additions = new LinkedHashMap<>();

  AvaticaReply(String response) {
    fields.put("response", response);
  }

  static AvaticaReply failure(CuboidException failure) {
    return new AvaticaReply(FAILURE)
        .with("errorMessage", failure.getMessage())
        .with("sqlState", failure.state().code())
        .with("errorCode", 0)
        .with("severity", "ERROR")
        // The server's stack traces are no client's business.
        .with("exceptions", List.of());
  }

  AvaticaReply with(String name, Object value) {
    fields.put(name, value);
    return this;
  }

  /** A field of Cuboid's own, at which Avatica's client would fail. */
  AvaticaReply adding(String name, Object value) {
    additions.put(name, value);
    return this;
  }

  /** For a client that has asked for Cuboid's fields. */
  AvaticaReply extended() {
    fields.putAll(additions);
    return this;
  }

  boolean isFailure() {
    return FAILURE.equals(fields.get("response"));
  }

  Map<String, Object> fields() {
    return fields;
  }
}
