package io.cuboid.adapter.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.remote.RemoteComparisons;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A field, or the day or year of one, that is compared with constants. The server would round a
 * constant to the field's type, so each is first moved to the nearest value that the field can
 * hold.
 *
 * @param unit for a date field, the span of time that one constant stands for
 */
record FieldOperand(IndexField field, ChronoUnit unit, ZoneId zone) {
  /** The server builds an automaton from a bound of text, and refuses a large one. */
  private static final int MAX_BOUND_LENGTH = 200;

  private static final DateTimeFormatter MILLISECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT);
  private static final DateTimeFormatter NANOSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z'", Locale.ROOT);

  static FieldOperand of(Expr expression, List<IndexField> fields, ZoneId zone) {
    Expr bare = RemoteComparisons.withoutWidening(expression);
    ChronoUnit unit = ChronoUnit.MICROS;
    if (bare instanceof Expr.Call call && call.function().equals("year")) {
      unit = ChronoUnit.YEARS;
    } else if (bare instanceof Expr.Cast && expression.type().equals(Type.DATE)) {
      unit = ChronoUnit.DAYS;
    }
    Expr inner = unit == ChronoUnit.MICROS ? bare : bare.operands().get(0);
    if (!(inner instanceof Expr.ColumnRef column)
        || (inner != bare && !inner.type().equals(Type.TIMESTAMP))) {
      throw new UnsupportedPushdown(
          "the server filters on fields, not on values computed from them");
    }
    IndexField field = fields.get(column.index());
    if (!field.is(IndexField.Trait.FILTERABLE)) {
      throw new UnsupportedPushdown(
          "'" + field.name() + "' is not indexed as the value that Cuboid reads");
    }
    return new FieldOperand(field, unit, zone);
  }

  /** Queries of which one matches if the value is among the constants. */
  List<ObjectNode> equalToAny(List<Object> constants) {
    Type type = field.type();
    if (type.equals(Type.TIMESTAMP)) {
      return constants.stream()
          .map(
              constant ->
                  SearchJson.allOf(
                      List.of(
                          range(Comparison.GREATER_OR_EQUAL, constant),
                          range(Comparison.LESS_OR_EQUAL, constant))))
          .toList();
    }
    ArrayNode terms = SearchJson.MAPPER.createArrayNode();
    for (Object constant : constants) {
      if (constant instanceof Boolean truth) {
        terms.add(truth);
      } else if (constant instanceof String text) {
        terms.add(text);
      } else if (type.isFloating()) {
        addFloating(terms, finite((Double) constant));
      } else {
        BigDecimal number = decimal(constant);
        if (number.stripTrailingZeros().scale() <= 0 && holds(number.toBigInteger())) {
          terms.add(number.longValue());
        }
      }
    }
    return List.of(query("terms", terms));
  }

  /** The comparison must be less or greater, with or without equality. */
  ObjectNode range(Comparison comparison, Object constant) {
    boolean above = comparison.holds(1);
    boolean inclusive = comparison.holds(0);
    if (field.type().isInteger()) {
      return integerRange(above, inclusive, decimal(constant));
    } else if (field.type().isFloating()) {
      return floatingRange(above, inclusive, finite((Double) constant));
    } else if (field.type().equals(Type.TIMESTAMP)) {
      return timeRange(above, inclusive, constant);
    } else if (constant instanceof String text) {
      return query(
          "range",
          SearchJson.object().put((above ? "gt" : "lt") + (inclusive ? "e" : ""), bound(text)));
    }
    return equalToAny(
            Stream.of(false, true)
                .filter(truth -> comparison.holds(truth.compareTo((Boolean) constant)))
                .<Object>map(truth -> truth)
                .toList())
        .get(0);
  }

  ObjectNode prefix(String prefix) {
    return query("prefix", SearchJson.object().put("value", bound(prefix)));
  }

  private void addFloating(ArrayNode terms, double constant) {
    if (constant == 0) {
      terms.add(0.0).add(-0.0);
    } else if (field.type().equals(Type.DOUBLE) || (double) (float) constant == constant) {
      terms.add(constant);
    }
  }

  private ObjectNode integerRange(boolean above, boolean inclusive, BigDecimal constant) {
    RoundingMode rounding = above == inclusive ? RoundingMode.CEILING : RoundingMode.FLOOR;
    BigInteger step = BigInteger.valueOf(inclusive ? 0 : above ? 1 : -1);
    BigInteger bound = constant.setScale(0, rounding).toBigInteger().add(step);
    if (holds(bound)) {
      return query("range", SearchJson.object().put(above ? "gte" : "lte", bound.longValue()));
    }
    return (bound.signum() > 0) == above
        ? SearchJson.matchNone()
        : SearchJson.onField("exists", field.indexed());
  }

  private ObjectNode floatingRange(boolean above, boolean inclusive, double constant) {
    // An upper bound is a lower bound mirrored.
    double from = above ? constant : -constant;
    boolean single = field.type().equals(Type.REAL);
    double least = single ? (float) from : from;
    if (least < from || (least == from && !inclusive)) {
      least = single ? Math.nextUp((float) least) : Math.nextUp(least);
    }
    if (Double.isInfinite(least)) {
      return SearchJson.matchNone();
    }
    // The server puts -0.0 below 0.0.
    least = least == 0 ? -0.0 : least;
    return query("range", SearchJson.object().put(above ? "gte" : "lte", above ? least : -least));
  }

  private ObjectNode timeRange(boolean above, boolean inclusive, Object constant) {
    LocalDateTime start = start(constant);
    RemoteComparisons.requireCommonEra(start.toLocalDate());
    LocalDateTime edge =
        RemoteComparisons.inUtc(above == inclusive ? start : start.plus(1, unit), zone);
    if (!field.is(IndexField.Trait.COARSE)) {
      return nanosecondRange(above, edge);
    }
    LocalDateTime millisecond = edge.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS);
    RemoteComparisons.requireCommonEra(millisecond.toLocalDate());
    return query(
        "range",
        SearchJson.object()
            .put(above ? "gte" : "lt", MILLISECONDS.format(millisecond))
            .put("format", "strict_date_optional_time"));
  }

  private ObjectNode nanosecondRange(boolean above, LocalDateTime edge) {
    if (edge.getYear() < 1970 || edge.getYear() > 2261) {
      throw new UnsupportedPushdown("the server counts nanoseconds only in the years 1970 to 2261");
    }
    return query(
        "range",
        SearchJson.object()
            .put(above ? "gte" : "lt", NANOSECONDS.format(edge))
            .put("format", "strict_date_optional_time_nanos"));
  }

  private static LocalDateTime start(Object constant) {
    if (constant instanceof LocalDateTime timestamp) {
      return timestamp;
    } else if (constant instanceof LocalDate date) {
      return date.atStartOfDay();
    } else if (constant instanceof Long year && year >= 1 && year <= 9999) {
      return LocalDate.of(year.intValue(), 1, 1).atStartOfDay();
    }
    throw new UnsupportedPushdown(constant + " is not one of the years 1 to 9999");
  }

  private boolean holds(BigInteger integer) {
    return integer.bitLength()
        < switch (field.type().kind()) {
          case TINYINT -> Byte.SIZE;
          case SMALLINT -> Short.SIZE;
          case INTEGER -> Integer.SIZE;
          default -> Long.SIZE;
        };
  }

  private ObjectNode query(String kind, JsonNode body) {
    return SearchJson.object(kind, SearchJson.object(field.indexed(), body));
  }

  private static BigDecimal decimal(Object number) {
    return number instanceof Double floating
        ? new BigDecimal(finite(floating))
        : new BigDecimal(number.toString());
  }

  private static double finite(double number) {
    if (!Double.isFinite(number)) {
      throw new UnsupportedPushdown("the server has no " + number);
    }
    return number;
  }

  private static String bound(String text) {
    if (text.length() > MAX_BOUND_LENGTH) {
      throw new UnsupportedPushdown("the text is too long for the server to take as a bound");
    }
    return text;
  }
}
