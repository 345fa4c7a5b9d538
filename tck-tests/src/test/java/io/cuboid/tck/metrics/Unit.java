package io.cuboid.tck.metrics;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A unit of time, as lists of the days of its periods. */
final class Unit {
  /** Far enough around the data for any metric of these tests. */
  static final List<LocalDate> DAYS =
      LocalDate.of(2015, 1, 1).datesUntil(LocalDate.of(2033, 1, 1)).toList();

  static final Unit DAY = new Unit("DAY", 0, day -> day);
  static final Unit WEEK = new Unit("WEEK", 0, day -> day.with(DayOfWeek.MONDAY));
  static final Unit MONTH = new Unit("MONTH", 1, day -> day.withDayOfMonth(1));
  static final Unit QUARTER = new Unit("QUARTER", 3, day -> day.with(IsoFields.DAY_OF_QUARTER, 1));
  static final Unit YEAR = new Unit("YEAR", 12, LocalDate::getYear);
  static final Unit ISO_YEAR = new Unit("", 0, day -> day.get(IsoFields.WEEK_BASED_YEAR));

  final String name;
  final Function<LocalDate, Object> value;
  private final int months;
  private final List<List<LocalDate>> periods = new ArrayList<>();
  private final Map<LocalDate, Integer> positions = new HashMap<>();
  private final Map<Integer, Map<LocalDate, List<LocalDate>>> earlier = new HashMap<>();

  /**
   * Takes the length of a period in months, or 0 if it is not made of months.
   *
   * @param value names a day's period, and is NULL where there is none
   */
  Unit(String name, int months, Function<LocalDate, Object> value) {
    this.name = name;
    this.months = months;
    this.value = value;
    Object current = null;
    for (LocalDate day : DAYS) {
      Object own = value.apply(day);
      if (own != null) {
        if (!own.equals(current)) {
          periods.add(new ArrayList<>());
        }
        periods.get(periods.size() - 1).add(day);
        positions.put(day, periods.size() - 1);
      }
      current = own;
    }
  }

  /** The days of the period so many after a day's own; none if there is no such period. */
  List<LocalDate> period(LocalDate day, int after) {
    Integer own = positions.get(day);
    return own == null || own + after < 0 || own + after >= periods.size()
        ? List.of()
        : periods.get(own + after);
  }

  /** The day that a day meets, so many periods later, or null. */
  LocalDate later(LocalDate day, int count) {
    List<LocalDate> target = period(day, count);
    if (target.isEmpty()) {
      return null;
    }
    long offset = ChronoUnit.DAYS.between(period(day, 0).get(0), day);
    return months > 0
        ? day.plusMonths((long) months * count)
        : target.get((int) Math.min(offset, target.size() - 1));
  }

  /** The days that meet a day, so many periods before it. */
  List<LocalDate> meeting(LocalDate day, int count) {
    return earlier
        .computeIfAbsent(
            count,
            unused -> {
              Map<LocalDate, List<LocalDate>> byLater = new HashMap<>();
              DAYS.forEach(
                  each ->
                      byLater
                          .computeIfAbsent(later(each, count), key -> new ArrayList<>())
                          .add(each));
              return byLater;
            })
        .getOrDefault(day, List.of());
  }
}
