package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Short ways to build requests. */
final class SearchJson {
  static final ObjectMapper MAPPER =
      JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).build();

  private SearchJson() {}

  static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  static ObjectNode object(String key, JsonNode value) {
    return object().set(key, value);
  }

  /** A query or aggregation that takes only a field, as {@code exists} and {@code sum} do. */
  static ObjectNode onField(String kind, String field) {
    return object(kind, object().put("field", field));
  }

  static ObjectNode matchAll() {
    return object("match_all", object());
  }

  static ObjectNode matchNone() {
    return object("match_none", object());
  }

  static ObjectNode allOf(List<ObjectNode> queries) {
    return queries.isEmpty() ? matchAll() : combine("filter", queries);
  }

  static ObjectNode anyOf(List<ObjectNode> queries) {
    return queries.isEmpty() ? matchNone() : combine("should", queries);
  }

  /** Also matches the documents that lack the query's field. */
  static ObjectNode not(ObjectNode query) {
    return object("bool", object("must_not", query));
  }

  private static ObjectNode combine(String occurrence, List<ObjectNode> queries) {
    return queries.size() == 1
        ? queries.get(0)
        : object("bool", object(occurrence, MAPPER.createArrayNode().addAll(queries)));
  }
}
