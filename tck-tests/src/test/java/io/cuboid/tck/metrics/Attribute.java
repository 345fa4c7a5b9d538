package io.cuboid.tck.metrics;

import java.time.LocalDate;
import java.util.Map;
import java.util.function.Function;

/** A group key or a condition, in SQL and in Java. Each is its own identity. */
final class Attribute {
  /** What it has to do with time. */
  enum Kind {
    NONE,
    /** A stretch of days; as a condition, one that has no upper end. */
    PERIOD,
    /** A condition with an upper end. */
    CLOSED,
    DAY,
    WEEK,
    WEEKDAY,
    HOLIDAY
  }

  final String sql;
  final String dimension;
  final Kind kind;
  private final Function<Row, Object> value;

  private Attribute(String sql, String dimension, Kind kind, Function<Row, Object> value) {
    this.sql = sql;
    this.dimension = dimension;
    this.kind = kind;
    this.value = value;
  }

  static Attribute of(String sql, String dimension, Function<Object, Object> value) {
    return new Attribute(sql, dimension, Kind.NONE, row -> value.apply(row.get(dimension)));
  }

  static Attribute column(String dimension) {
    return of(dimension, dimension, value -> value);
  }

  static Attribute ofDay(
      String sql, String dimension, Kind kind, Function<LocalDate, Object> value) {
    return new Attribute(
        sql, dimension, kind, row -> row.day() == null ? null : value.apply(row.day()));
  }

  Object on(Row row) {
    return value.apply(row);
  }

  Object on(LocalDate day) {
    return on(new Row(day, Map.of()));
  }

  boolean passes(LocalDate day) {
    return Boolean.TRUE.equals(on(day));
  }

  boolean isTime() {
    return kind != Kind.NONE;
  }
}
