package io.cuboid.planner.olap;

import io.cuboid.spi.type.Type;
import java.util.Locale;

/** The levels by which a date or timestamp column can be grouped, as in {@code order_year}. */
enum DateLevel {
  YEAR,
  QUARTER,
  YEARMONTH,
  WEEK,
  DAY,
  HOUR;

  boolean suits(Type column) {
    return column.equals(Type.TIMESTAMP) || (column.equals(Type.DATE) && this != HOUR);
  }

  String nameFor(String stem) {
    return stem + "_" + name().toLowerCase(Locale.ROOT);
  }

  Type type() {
    return switch (this) {
      case YEAR, QUARTER, YEARMONTH -> Type.BIGINT;
      case WEEK, DAY -> Type.DATE;
      case HOUR -> Type.TIMESTAMP;
    };
  }

  /** The expression for this level of a value, whose {@code type} is DATE or TIMESTAMP. */
  SqlFragment of(SqlFragment value, Type type) {
    return switch (this) {
      case YEAR -> SqlFragment.call("year", value.location(), value);
      case QUARTER -> afterYear(value, 10, "quarter");
      case YEARMONTH -> afterYear(value, 100, "month");
      case WEEK -> truncated(value, "week").cast(Type.DATE);
      case DAY -> type.equals(Type.DATE) ? value : value.cast(Type.DATE);
      case HOUR -> truncated(value, "hour");
    };
  }

  private static SqlFragment afterYear(SqlFragment value, int scale, String part) {
    return SqlFragment.call("year", value.location(), value)
        .infix("*", SqlFragment.number(scale))
        .infix("+", SqlFragment.call(part, value.location(), value));
  }

  private static SqlFragment truncated(SqlFragment value, String unit) {
    return SqlFragment.call(
        "date_trunc", value.location(), SqlFragment.text(value.location(), unit), value);
  }
}
