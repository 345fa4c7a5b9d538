package io.cuboid.server.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/** The JSON object of a request, or one within it. */
record RequestBody(JsonNode json) {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  RequestBody {
    if (!json.isObject()) {
      throw SqlState.BAD_ARGUMENT.error(
          "The request, and each item of its lists, must be a JSON object");
    }
  }

  static RequestBody parse(byte[] bytes) {
    try {
      return new RequestBody(MAPPER.readTree(bytes));
    } catch (IOException e) {
      throw SqlState.BAD_ARGUMENT.error(
          "The request is not JSON: "
              + (e instanceof JsonProcessingException json
                  ? json.getOriginalMessage()
                  : e.getMessage()),
          e);
    }
  }

  /** Refuses any other key, so that a misspelt one is not silently ignored. */
  RequestBody allowing(String... keys) {
    json.fieldNames()
        .forEachRemaining(
            key -> {
              if (!List.of(keys).contains(key)) {
                throw SqlState.BAD_ARGUMENT.error(
                    "This route takes no '" + key + "'" + Names.suggestion(key, List.of(keys)));
              }
            });
    return this;
  }

  boolean has(String key) {
    return json.hasNonNull(key);
  }

  String text(String key) {
    return field(key, JsonNode::isTextual, "a text").asText();
  }

  String text(String key, String otherwise) {
    return has(key) ? text(key) : otherwise;
  }

  int number(String key, int least, int most) {
    return field(
            key,
            node -> node.isInt() && node.asInt() >= least && node.asInt() <= most,
            "a whole number from " + least + " to " + most)
        .asInt();
  }

  boolean flag(String key) {
    return has(key) && field(key, JsonNode::isBoolean, "true or false").asBoolean();
  }

  /** The text of an object, which may also be sent as that text. */
  String document(String key) {
    JsonNode document = field(key, node -> node.isObject() || node.isTextual(), "an object");
    return document.isTextual() ? document.asText() : document.toString();
  }

  List<RequestBody> list(String key) {
    return field(key, JsonNode::isArray, "a list").valueStream().map(RequestBody::new).toList();
  }

  private JsonNode field(String key, Predicate<JsonNode> fits, String expected) {
    JsonNode value = json.path(key);
    if (!fits.test(value)) {
      throw SqlState.BAD_ARGUMENT.error("The request needs '" + key + "' as " + expected);
    }
    return value;
  }
}
