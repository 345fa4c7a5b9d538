package io.cuboid.planner.olap;

import io.cuboid.planner.olap.OlapDimensions.Dimension;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import java.time.Clock;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.stream.Stream;

/** Turns the slices of one dimension into conditions. */
record SliceConditions(Dimension dimension, Clock clock) {
  private static final LocalTime END_OF_DAY = LocalTime.MAX.truncatedTo(ChronoUnit.MICROS);
  private static final String NOW = "now";

  List<SqlFragment> conditions(OlapRequest.Slice slice) {
    SqlFragment subject = dimension.fragment(slice.dimension().location());
    if (slice instanceof OlapRequest.Interval interval) {
      return Stream.concat(
              interval.low().map(low -> bound(subject, ">=", low)).stream(),
              interval.high().map(high -> bound(subject, "<=", high)).stream())
          .toList();
    }
    if (slice instanceof OlapRequest.Bound bound) {
      return List.of(bound(subject, bound.symbol(), bound.value()));
    }
    if (slice instanceof OlapRequest.Like like) {
      SqlFragment text =
          dimension.type().equals(Type.VARCHAR) ? subject : subject.cast(Type.VARCHAR);
      return List.of(
          SqlFragment.anyOf(
              like.patterns().stream().map(json -> text.infix("like", pattern(json))).toList()));
    }
    return oneOf(subject, (OlapRequest.OneOf) slice);
  }

  /** NULL counts as one more value, so {@code ne} keeps just the rows that {@code eq} leaves. */
  private List<SqlFragment> oneOf(SqlFragment subject, OlapRequest.OneOf slice) {
    List<SqlFragment> values =
        slice.values().stream()
            .filter(json -> !(json instanceof JsonValue.Null))
            .map(json -> value(json, false))
            .toList();
    boolean hasNull = values.size() < slice.values().size();
    if (values.isEmpty()) {
      SqlFragment ofNull = slice.negated() ? subject.isNotNull() : subject.isNull();
      return List.of(hasNull ? ofNull : SqlFragment.bool(subject.location(), slice.negated()));
    }
    SqlFragment test = slice.negated() ? subject.notIn(values) : subject.in(values);
    boolean keepsNull = hasNull != slice.negated();
    return List.of(keepsNull ? SqlFragment.anyOf(List.of(test, subject.isNull())) : test);
  }

  /**
   * A comparison. On a timestamp, {@code <=} and {@code >} with a date mean the end of that day, so
   * no day is split.
   */
  private SqlFragment bound(SqlFragment subject, String symbol, JsonValue json) {
    return subject.infix(symbol, value(json, symbol.equals("<=") || symbol.equals(">")));
  }

  private static SqlFragment pattern(JsonValue json) {
    if (json instanceof JsonValue.Text text) {
      return SqlFragment.text(json.location(), text.value());
    }
    throw json.location().malformed("a pattern is a text, such as \"north%\"");
  }

  private SqlFragment value(JsonValue json, boolean endOfDay) {
    RequestLocation location = json.location();
    if (json instanceof JsonValue.Text text) {
      if (isDate(dimension.column().type()) && text.value().startsWith(NOW)) {
        return relative(text.value().substring(NOW.length()), location);
      }
      return isDate(dimension.type())
          ? absolute(text.value(), location, endOfDay)
          : SqlFragment.text(location, text.value());
    }
    if (json instanceof JsonValue.Numeral numeral) {
      return dimension.type().equals(Type.VARCHAR)
          ? SqlFragment.text(location, numeral.digits())
          : SqlFragment.number(location, numeral.digits());
    }
    if (json instanceof JsonValue.Bool bool) {
      return SqlFragment.bool(location, bool.value());
    }
    if (json instanceof JsonValue.Call call) {
      return switch (call.function()) {
        case "date" -> absolute(call.argument(), location, endOfDay);
        case NOW -> relative(call.argument(), location);
        default ->
            throw location.malformed(
                "'%s' is unknown; a date is date(\"2002-01-31\") or now(\"-7d\")"
                    .formatted(call.function()));
      };
    }
    throw location.malformed("a value is a text, a number, true, false, null or a date");
  }

  private SqlFragment absolute(String text, RequestLocation location, boolean endOfDay) {
    TemporalAccessor moment = RequestDates.absolute(text, location);
    if (endOfDay && dimension.type().equals(Type.TIMESTAMP) && moment instanceof LocalDate day) {
      moment = day.atTime(END_OF_DAY);
    }
    return SqlFragment.constant(
        location, moment, moment instanceof LocalDate ? Type.DATE : Type.TIMESTAMP);
  }

  /**
   * The dimension's value at an offset from now: the day for a date, the month for a month level.
   */
  private SqlFragment relative(String offset, RequestLocation location) {
    Type type = dimension.column().type();
    if (!isDate(type)) {
      throw location.error(
          SqlState.TYPE_MISMATCH,
          "a relative date needs a date or a timestamp, and '%s' is %s"
              .formatted(dimension.name(), type));
    }
    LocalDateTime moment = RequestDates.relative(offset, location, clock);
    return dimension.of(
        SqlFragment.constant(
            location, type.equals(Type.DATE) ? moment.toLocalDate() : moment, type));
  }

  private static boolean isDate(Type type) {
    return type.equals(Type.DATE) || type.equals(Type.TIMESTAMP);
  }
}
