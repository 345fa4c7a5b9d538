package io.cuboid.planner.olap;

import io.cuboid.planner.olap.JsonValue.Members;
import io.cuboid.planner.olap.JsonValue.Text;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A well-formed request, whose names are yet to be looked up. */
record OlapRequest(
    RequestLocation place,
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
      RequestLocation place, Optional<Text> function, Optional<Text> field, Optional<Text> alias) {}

  /** A result to sort by. */
  record Order(Text result, boolean descending) {}

  /** A condition on one dimension. */
  sealed interface Slice {
    Text dimension();
  }

  /** The dimension has one of the values, or none of them. */
  record OneOf(Text dimension, List<JsonValue> values, boolean negated) implements Slice {}

  /** The dimension lies on one side of a value, as SQL's symbol says. */
  record Bound(Text dimension, String symbol, JsonValue value) implements Slice {}

  /** The dimension matches one of the patterns. */
  record Like(Text dimension, List<JsonValue> patterns) implements Slice {}

  /** The dimension lies between two ends, each of them included or else open. */
  record Interval(Text dimension, Optional<JsonValue> low, Optional<JsonValue> high) implements Slice {}

  static OlapRequest parse(String text) {
    Members members = LenientJsonReader.read(text).asMembers("a request").allowing("a request", KEYS);
    OlapRequest request =
        new OlapRequest(
            members.place(),
            members.list("group").stream().map(OlapRequest::group).toList(),
            members.list("aggregate").stream().map(OlapRequest::aggregate).toList(),
            members.list("slice").stream().map(OlapRequest::slice).toList(),
            members.list("pivot").stream().map(term -> term.asText("a pivot")).toList(),
            members.list("across").stream().map(OlapRequest::group).toList(),
            members.flag("totals"),
            members.list("order").stream().map(OlapRequest::order).toList(),
            members.get("limit").map(OlapRequest::limit),
            members.flag("reload"));
    if (!request.pivots.isEmpty() && request.aggregates.isEmpty()) {
      throw request.pivots.get(0).place().malformed("a pivot needs an aggregate for its cells");
    }
    if (!request.pivots.isEmpty() && !request.across.isEmpty()) {
      throw request.pivots.get(0).place().malformed("write 'pivot' or 'across', not both");
    }
    return request;
  }

  boolean hasResults() {
    return !groups.isEmpty() || !across.isEmpty() || !aggregates.isEmpty();
  }

  /** The request for a dimension's values. An order and a limit of other results are left out. */
  OlapRequest listing(Text dimension) {
    return new OlapRequest(
        place,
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

  private static Group group(JsonValue term) {
    if (term instanceof Members members) {
      members.allowing("a group", List.of("dim", "alias"));
      return new Group(required(members, "a group", "dim"), members.text("alias"));
    }
    return new Group(term.asText("a group"), Optional.empty());
  }

  private static Aggregate aggregate(JsonValue term) {
    Members members =
        term.asMembers("an aggregate").allowing("an aggregate", List.of("func", "field", "alias"));
    Optional<Text> field = members.text("field").filter(text -> !text.value().equals("*"));
    if (field.isEmpty()) {
      String function = required(members, "an aggregate", "func").value();
      if (!function.equalsIgnoreCase("count")) {
        throw members.place().malformed("'" + function + "' needs a column as its 'field'");
      }
    }
    return new Aggregate(members.place(), members.text("func"), field, members.text("alias"));
  }

  private static Order order(JsonValue term) {
    if (term instanceof Members members) {
      members.allowing("an order", List.of("by", "desc"));
      return new Order(required(members, "an order", "by"), members.flag("desc"));
    }
    return new Order(term.asText("an order"), false);
  }

  private static long limit(JsonValue term) {
    if (term instanceof JsonValue.Numeral numeral && numeral.digits().matches("\\d{1,18}")) {
      return Long.parseLong(numeral.digits());
    }
    throw term.place().malformed("'limit' must be a whole number of rows, 0 or more");
  }

  private static Slice slice(JsonValue term) {
    Members members =
        term.asMembers("a slice").allowing("a slice", List.of("dim", "op", "value", "interval"));
    Text dimension = required(members, "a slice", "dim");
    Optional<Text> operator = members.text("op");
    Optional<JsonValue> value = members.get("value");
    Optional<JsonValue> interval = members.get("interval");
    if (value.isPresent() == interval.isPresent()) {
      String problem = value.isPresent() ? ", not both" : "";
      throw members.place().malformed("a slice needs either 'value' or 'interval'" + problem);
    }
    if (value.isPresent()) {
      return test(dimension, operator.orElse(new Text(term.place(), "eq")), value.get());
    }
    if (operator.isPresent()) {
      throw operator.get().place().malformed("'op' goes with 'value', not with 'interval'");
    }
    return interval(dimension, interval.orElseThrow());
  }

  private static Slice test(Text dimension, Text operator, JsonValue value) {
    String name = Names.key(operator.value());
    List<JsonValue> values = value.asList();
    String symbol = SYMBOLS.get(name);
    if (symbol != null) {
      if (values.size() != 1 || values.get(0) instanceof JsonValue.Null) {
        throw value.place().malformed("'" + name + "' needs exactly one value, and not null");
      }
      return new Bound(dimension, symbol, values.get(0));
    }
    return switch (name) {
      case "eq", "ne" -> new OneOf(dimension, values, name.equals("ne"));
      case "like" -> new Like(dimension, values);
      default ->
          throw operator
              .place()
              .malformed(
                  "there is no op '%s', only %s"
                      .formatted(operator.value(), String.join(", ", OPERATORS)));
    };
  }

  private static Slice interval(Text dimension, JsonValue term) {
    if (term instanceof JsonValue.Sequence sequence) {
      List<JsonValue> ends = sequence.items();
      if (ends.isEmpty()) {
        return new OneOf(dimension, ends, false);
      }
      if (ends.size() == 2 || (ends.size() == 3 && ends.get(2) instanceof JsonValue.Gap)) {
        return new Interval(dimension, end(ends.get(0)), end(ends.get(1)));
      }
    }
    throw term.place().malformed("an interval has two ends: [1, 9], [1, ] or [, 9]");
  }

  /** Strict JSON has no gaps, so it writes null for an open end. */
  private static Optional<JsonValue> end(JsonValue term) {
    boolean open = term instanceof JsonValue.Gap || term instanceof JsonValue.Null;
    return open ? Optional.empty() : Optional.of(term);
  }

  private static Text required(Members members, String owner, String key) {
    return members
        .text(key)
        .orElseThrow(() -> members.place().malformed(owner + " needs the key '" + key + "'"));
  }
}
