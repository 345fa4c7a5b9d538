package io.cuboid.planner.olap;

import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A value in a request: a JSON value, a call such as {@code date("...")}, or a missing item in an
 * array.
 */
sealed interface JsonValue {
  RequestLocation location();

  /** A string. */
  record Text(RequestLocation location, String value) implements JsonValue {}

  /** A number, as it was typed. */
  record Numeral(RequestLocation location, String digits) implements JsonValue {}

  /** {@code true} or {@code false}. */
  record Bool(RequestLocation location, boolean value) implements JsonValue {}

  /** {@code null}. */
  record Null(RequestLocation location) implements JsonValue {}

  /** An item left out before a comma or after the last one, as in {@code [, 9]}. */
  record Missing(RequestLocation location) implements JsonValue {}

  /** A function of one string. */
  record Call(RequestLocation location, String function, String argument) implements JsonValue {}

  /** An array, including its missing items. */
  record JsonArray(RequestLocation location, List<JsonValue> items) implements JsonValue {}

  /** An object's value for one key, with the key's location. */
  record Member(RequestLocation location, JsonValue value) {}

  /** An object in braces. */
  record JsonObject(RequestLocation location, Map<String, Member> byKey) implements JsonValue {
    /** Refuses every other key, since one that is misspelt must not be silently dropped. */
    JsonObject allowing(String owner, List<String> keys) {
      byKey.forEach(
          (key, member) -> {
            if (!keys.contains(key)) {
              throw member
                  .location()
                  .malformed(
                      "%s has no key '%s', only %s%s"
                          .formatted(
                              owner, key, String.join(", ", keys), Names.suggestion(key, keys)));
            }
          });
      return this;
    }

    Optional<JsonValue> get(String key) {
      return Optional.ofNullable(byKey.get(key)).map(Member::value);
    }

    Optional<Text> text(String key) {
      return get(key).map(json -> json.asText("'" + key + "'"));
    }

    boolean flag(String key) {
      JsonValue json = get(key).orElse(new Bool(location, false));
      if (json instanceof Bool bool) {
        return bool.value();
      }
      throw json.location().malformed("'" + key + "' must be true or false");
    }

    List<JsonValue> list(String key) {
      return get(key).map(JsonValue::asList).orElse(List.of());
    }
  }

  default Text asText(String what) {
    if (this instanceof Text text && !text.value().isBlank()) {
      return text;
    }
    throw location().malformed(what + " must be text in quotes, and not empty");
  }

  default JsonObject asObject(String what) {
    if (this instanceof JsonObject members) {
      return members;
    }
    throw location().malformed(what + " must be an object in braces");
  }

  /** An array's items, or any other value as a list of one. A trailing comma is allowed. */
  default List<JsonValue> asList() {
    if (!(this instanceof JsonArray array)) {
      return List.of(this);
    }
    List<JsonValue> items = array.items();
    boolean trailingComma = !items.isEmpty() && items.get(items.size() - 1) instanceof Missing;
    List<JsonValue> filled = trailingComma ? items.subList(0, items.size() - 1) : items;
    for (JsonValue item : filled) {
      if (item instanceof Missing) {
        throw item.location().malformed("a value is missing before this comma");
      }
    }
    return filled;
  }
}
