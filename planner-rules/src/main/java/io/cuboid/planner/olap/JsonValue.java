package io.cuboid.planner.olap;

import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A value in a request: JSON's, a call such as {@code date("...")}, or a gap in a list. */
sealed interface JsonValue {
  RequestLocation place();

  /** A string. */
  record Text(RequestLocation place, String value) implements JsonValue {}

  /** A number, as it was typed. */
  record Numeral(RequestLocation place, String digits) implements JsonValue {}

  /** {@code true} or {@code false}. */
  record Truth(RequestLocation place, boolean value) implements JsonValue {}

  /** {@code null}. */
  record Null(RequestLocation place) implements JsonValue {}

  /** The nothing before a comma, or after a list's last comma. */
  record Gap(RequestLocation place) implements JsonValue {}

  /** A function of one string. */
  record Call(RequestLocation place, String function, String argument) implements JsonValue {}

  /** A list in square brackets, with its gaps. */
  record Sequence(RequestLocation place, List<JsonValue> items) implements JsonValue {}

  /** One key of an object, with its value. */
  record Member(RequestLocation place, JsonValue value) {}

  /** An object in braces. */
  record Members(RequestLocation place, Map<String, Member> byKey) implements JsonValue {
    /** Refuses every other key, since one that is misspelt must not be silently dropped. */
    Members allowing(String owner, List<String> keys) {
      byKey.forEach(
          (key, member) -> {
            if (!keys.contains(key)) {
              throw member
                  .place()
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
      return get(key).map(term -> term.asText("'" + key + "'"));
    }

    boolean flag(String key) {
      JsonValue term = get(key).orElse(new Truth(place, false));
      if (term instanceof Truth truth) {
        return truth.value();
      }
      throw term.place().malformed("'" + key + "' must be true or false");
    }

    List<JsonValue> list(String key) {
      return get(key).map(JsonValue::asList).orElse(List.of());
    }
  }

  default Text asText(String what) {
    if (this instanceof Text text && !text.value().isBlank()) {
      return text;
    }
    throw place().malformed(what + " must be text in quotes, and not empty");
  }

  default Members asMembers(String what) {
    if (this instanceof Members members) {
      return members;
    }
    throw place().malformed(what + " must be an object in braces");
  }

  /** A list's items, or anything else as a list of one. */
  default List<JsonValue> asList() {
    if (!(this instanceof Sequence sequence)) {
      return List.of(this);
    }
    List<JsonValue> items = sequence.items();
    boolean trailingComma = !items.isEmpty() && items.get(items.size() - 1) instanceof Gap;
    List<JsonValue> filled = trailingComma ? items.subList(0, items.size() - 1) : items;
    for (JsonValue item : filled) {
      if (item instanceof Gap) {
        throw item.place().malformed("a value is missing before this comma");
      }
    }
    return filled;
  }
}
