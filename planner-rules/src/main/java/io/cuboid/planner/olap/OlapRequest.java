package io.cuboid.planner.olap;

import io.cuboid.planner.olap.JsonValue.JsonObject;
import io.cuboid.planner.olap.JsonValue.Text;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A well-formed request, whose names are yet to be looked up. */
record OlapRequest(
    RequestLocation location,
    List<Group> groups,
    List<Aggregate> aggregates,
    List<Slice> slices,
    List<Text> pivots,
    List<Group> across,
    boolean totals,
    List<Order> order,
    Optional<Long> limit,
    boolean reload) {
  private static final List<String> KEYS =
      List.of(
          "group", "aggregate", "slice", "pivot", "across", "totals", "order", "limit", "reload");
  private static final List<String> OPERATORS = List.of("eq", "ne", "gt", "ge", "lt", "le", "like");
  private static final Map<String, String> SYMBOLS =
      Map.of("gt", ">", "ge", ">=", "lt", "<", "le", "<=");

  /** A dimension to group by. */
  record Group(Text dimension, Optional<Text> alias) {}

  /** A function over a field or over whole rows, or else a field that is a cube's measure. */
  record Aggregate(
      RequestLocation location,
      Optional<Text> function,
      Optional<Text> field,
      Optional<Text> alias) {}

  /** A result to sort by. */
  record Order(Text result, boolean descending) {}

  /** A condition on one dimension. */
  sealed interface Slice {
    Text dimension();
  }

  /** The dimension has one of the values, or none of them. */
  record OneOf(Text dimension, List<JsonValue> values, boolean negated) implements Slice {}

  /** The dimension compared with a value, by an SQL operator such as {@code >=}. */
  record Bound(Text dimension, String symbol, JsonValue value) implements Slice {}

  /** The dimension matches one of the patterns. */
  record Like(Text dimension, List<JsonValue> patterns) implements Slice {}

  /** The dimension lies between two inclusive ends, either of which may be absent. */
  record Interval(Text dimension, Optional<JsonValue> low, Optional<JsonValue> high)
      implements Slice {}

  static OlapRequest parse(String text) {
    JsonObject object =
        LenientJsonReader.read(text).asObject("a request").allowing("a request", KEYS);
    OlapRequest request =
        new OlapRequest(
            object.location(),
            object.list("group").stream().map(OlapRequest::group).toList(),
            object.list("aggregate").stream().map(OlapRequest::aggregate).toList(),
            object.list("slice").stream().map(OlapRequest::slice).toList(),
            object.list("pivot").stream().map(json -> json.asText("a pivot")).toList(),
            object.list("across").stream().map(OlapRequest::group).toList(),
            object.flag("totals"),
            object.list("order").stream().map(OlapRequest::order).toList(),
            object.get("limit").map(OlapRequest::limit),
            object.flag("reload"));
    if (!request.pivots.isEmpty() && request.aggregates.isEmpty()) {
      throw request.pivots.get(0).location().malformed("a pivot needs an aggregate for its cells");
    }
    if (!request.pivots.isEmpty() && !request.across.isEmpty()) {
      throw request.pivots.get(0).location().malformed("write 'pivot' or 'across', not both");
    }
    return request;
  }

  boolean hasResults() {
    return !groups.isEmpty() || !across.isEmpty() || !aggregates.isEmpty();
  }

  /**
   * The request that lists a dimension's values under the same slices. The order and limit are kept
   * only if this request has no results of its own.
   */
  OlapRequest listing(Text dimension) {
    return new OlapRequest(
        location,
        List.of(new Group(dimension, Optional.empty())),
        List.of(),
        slices,
        List.of(),
        List.of(),
        false,
        hasResults() ? List.of() : order,
        hasResults() ? Optional.empty() : limit,
        reload);
  }

  private static Group group(JsonValue json) {
    if (json instanceof JsonObject object) {
      object.allowing("a group", List.of("dim", "alias"));
      return new Group(required(object, "a group", "dim"), object.text("alias"));
    }
    return new Group(json.asText("a group"), Optional.empty());
  }

  private static Aggregate aggregate(JsonValue json) {
    JsonObject object =
        json.asObject("an aggregate").allowing("an aggregate", List.of("func", "field", "alias"));
    Optional<Text> field = object.text("field").filter(text -> !text.value().equals("*"));
    if (field.isEmpty()) {
      String function = required(object, "an aggregate", "func").value();
      if (!function.equalsIgnoreCase("count")) {
        throw object.location().malformed("'" + function + "' needs a column as its 'field'");
      }
    }
    return new Aggregate(object.location(), object.text("func"), field, object.text("alias"));
  }

  private static Order order(JsonValue json) {
    if (json instanceof JsonObject object) {
      object.allowing("an order", List.of("by", "desc"));
      return new Order(required(object, "an order", "by"), object.flag("desc"));
    }
    return new Order(json.asText("an order"), false);
  }

  private static long limit(JsonValue json) {
    if (json instanceof JsonValue.Numeral numeral && numeral.digits().matches("\\d{1,18}")) {
      return Long.parseLong(numeral.digits());
    }
    throw json.location().malformed("'limit' must be a whole number of rows, 0 or more");
  }

  private static Slice slice(JsonValue json) {
    JsonObject object =
        json.asObject("a slice").allowing("a slice", List.of("dim", "op", "value", "interval"));
    Text dimension = required(object, "a slice", "dim");
    Optional<Text> operator = object.text("op");
    Optional<JsonValue> value = object.get("value");
    Optional<JsonValue> interval = object.get("interval");
    if (value.isPresent() == interval.isPresent()) {
      String problem = value.isPresent() ? ", not both" : "";
      throw object.location().malformed("a slice needs either 'value' or 'interval'" + problem);
    }
    if (value.isPresent()) {
      return test(dimension, operator.orElse(new Text(json.location(), "eq")), value.get());
    }
    if (operator.isPresent()) {
      throw operator.get().location().malformed("'op' goes with 'value', not with 'interval'");
    }
    return interval(dimension, interval.orElseThrow());
  }

  private static Slice test(Text dimension, Text operator, JsonValue value) {
    String name = Names.key(operator.value());
    List<JsonValue> values = value.asList();
    String symbol = SYMBOLS.get(name);
    if (symbol != null) {
      if (values.size() != 1 || values.get(0) instanceof JsonValue.Null) {
        throw value.location().malformed("'" + name + "' needs exactly one value, and not null");
      }
      return new Bound(dimension, symbol, values.get(0));
    }
    return switch (name) {
      case "eq", "ne" -> new OneOf(dimension, values, name.equals("ne"));
      case "like" -> new Like(dimension, values);
      default ->
          throw operator
              .location()
              .malformed(
                  "there is no op '%s', only %s"
                      .formatted(operator.value(), String.join(", ", OPERATORS)));
    };
  }

  private static Slice interval(Text dimension, JsonValue json) {
    if (json instanceof JsonValue.JsonArray array) {
      List<JsonValue> ends = array.items();
      if (ends.isEmpty()) {
        return new OneOf(dimension, ends, false);
      }
      if (ends.size() == 2 || (ends.size() == 3 && ends.get(2) instanceof JsonValue.Missing)) {
        return new Interval(dimension, end(ends.get(0)), end(ends.get(1)));
      }
    }
    throw json.location().malformed("an interval has two ends: [1, 9], [1, ] or [, 9]");
  }

  /** An open end is a missing item or, in strict JSON, a null. */
  private static Optional<JsonValue> end(JsonValue json) {
    boolean open = json instanceof JsonValue.Missing || json instanceof JsonValue.Null;
    return open ? Optional.empty() : Optional.of(json);
  }

  private static Text required(JsonObject object, String owner, String key) {
    return object
        .text(key)
        .orElseThrow(() -> object.location().malformed(owner + " needs the key '" + key + "'"));
  }
}
