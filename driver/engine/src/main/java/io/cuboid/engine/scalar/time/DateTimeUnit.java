package io.cuboid.engine.scalar.time;

import static io.cuboid.spi.type.Values.MICROS_PER_DAY;
import static io.cuboid.spi.type.Values.MICROS_PER_SECOND;

import io.cuboid.spi.error.SqlState;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A unit such as DAY or QUARTER, as a number of microseconds or of months. Its methods take
 * timestamps in microseconds since 1970.
 */
public enum DateTimeUnit {
  MICROSECOND(1, 0, "us usec"),
  MILLISECOND(1_000, 0, "ms msec"),
  SECOND(MICROS_PER_SECOND, 0, "s sec"),
  MINUTE(60 * MICROS_PER_SECOND, 0, "m min"),
  HOUR(3_600 * MICROS_PER_SECOND, 0, "h hr"),
  DAY(MICROS_PER_DAY, 0, "d"),
  WEEK(7 * MICROS_PER_DAY, 0, "w"),
  MONTH(0, 1, "mon"),
  QUARTER(0, 3, "qtr"),
  YEAR(0, 12, "y yr"),
  DECADE(0, 120, "dec"),
  CENTURY(0, 1_200, "centuries"),
  MILLENNIUM(0, 12_000, "millennia");

  /** The Monday before 1970 began, from which weeks and every shorter unit are counted. */
  private static final long MONDAY = -3 * MICROS_PER_DAY;

  private static final Map<String, DateTimeUnit> BY_NAME = new HashMap<>();

  static {
    for (DateTimeUnit unit : values()) {
      for (String name : (unit + " " + unit.aliases).split(" ", -1)) {
        BY_NAME.put(name, unit);
        if (name.length() > 2) {
          BY_NAME.put(name + "s", unit);
        }
      }
    }
  }

  private final long micros;
  private final int months;
  private final String aliases;

  DateTimeUnit(long micros, int months, String aliases) {
    this.micros = micros;
    this.months = months;
    this.aliases = aliases;
  }

  public static Optional<DateTimeUnit> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name.toLowerCase(Locale.ROOT)));
  }

  public static DateTimeUnit named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                SqlState.BAD_ARGUMENT.error(
                    "Unknown unit of time '" + name + "'; the units are " + List.of(values())));
  }

  /** The start of the unit in which a timestamp lies. */
  public long truncate(long moment) {
    if (months == 0) {
      return Math.subtractExact(moment, Math.floorMod(Math.subtractExact(moment, MONDAY), micros));
    }
    long first = Math.floorDiv(monthNumber(moment), months) * months;
    return DateTimes.midnight(LocalDate.of(0, 1, 1).plusMonths(first));
  }

  /** The timestamp {@code count} units later. A day that the new month lacks becomes its last. */
  public long add(long moment, long count) {
    if (months == 0) {
      return Math.addExact(moment, Math.multiplyExact(count, micros));
    }
    LocalDate date = DateTimes.date(moment).plusMonths(Math.multiplyExact(count, months));
    return DateTimes.midnight(date) + Math.floorMod(moment, MICROS_PER_DAY);
  }

  /** How many whole units lie between two timestamps. */
  public long elapsed(long start, long end) {
    return months == 0
        ? Math.subtractExact(end, start) / micros
        : ChronoUnit.MONTHS.between(DateTimes.dateTime(start), DateTimes.dateTime(end)) / months;
  }

  /**
   * How many of the unit's boundaries lie between two timestamps. For weeks, that is the days
   * divided by seven.
   */
  public long boundaries(long start, long end) {
    if (this == WEEK) {
      return DAY.boundaries(start, end) / 7;
    }
    return months == 0
        ? Math.subtractExact(Math.floorDiv(end, micros), Math.floorDiv(start, micros))
        : Math.floorDiv(monthNumber(end), months) - Math.floorDiv(monthNumber(start), months);
  }

  private static long monthNumber(long moment) {
    return DateTimes.date(moment).getLong(ChronoField.PROLEPTIC_MONTH);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
