package io.cuboid.planner.period;

import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.spi.expr.Expr;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.roaringbitmap.RoaringBitmap;

/**
 * Consecutive periods, such as months or fiscal years, and how the days of one correspond to those
 * of another.
 *
 * <p>A day maps to the day at the same position in a later period, or to that period's last day if
 * it is too short. So each day maps to exactly one, a whole period maps to a whole period, and the
 * parts of a period add up.
 */
public final class Periods {
  /** The first day of each period, and then the day after the last. */
  private final int[] bounds;

  private final List<Expr.Literal> values;

  /** {@code values} has one value for each period, or is empty. */
  Periods(int[] bounds, List<Expr.Literal> values) {
    this.bounds = bounds;
    this.values = values;
  }

  /** The calendar units that lie wholly within {@code days}. */
  static Periods of(TimeGrain unit, RoaringBitmap days) {
    return new Periods(startsOf(unit, days).toArray(), List.of());
  }

  /** The years of ISO weeks. */
  static Periods ofIsoYears(RoaringBitmap days) {
    return new Periods(
        startsOf(TimeGrain.WEEK, days).stream()
            .filter(day -> Days.date(day).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR) == 1)
            .toArray(),
        List.of());
  }

  private static RoaringBitmap startsOf(TimeGrain unit, RoaringBitmap days) {
    RoaringBitmap bounds = days.clone();
    Days.spans(days).forEach(span -> bounds.add(span.last() + 1));
    return Days.where(bounds, day -> Days.start(unit, day) == day);
  }

  /** The value of the period that holds a day, if one does. */
  Optional<Expr.Literal> valueOn(int day) {
    return has(indexOf(day)) ? Optional.of(values.get(indexOf(day))) : Optional.empty();
  }

  /** The first day of the period that holds a day. */
  OptionalInt start(int day) {
    return has(indexOf(day)) ? OptionalInt.of(bounds[indexOf(day)]) : OptionalInt.empty();
  }

  /** The days that, moved {@code count} periods on, land on one of {@code days}. */
  RoaringBitmap before(RoaringBitmap days, int count) {
    int from = Math.max(0, count);
    int to = Math.min(size(), size() + count);
    RoaringBitmap earlier = new RoaringBitmap();
    for (Days.Span span : from < to ? Days.spans(days) : List.<Days.Span>of()) {
      int first = Math.max(span.first(), bounds[from]);
      int last = Math.min(span.last(), bounds[to] - 1);
      if (first <= last) {
        int start = first == bounds[from] ? bounds[from - count] : lastBefore(first - 1, count) + 1;
        earlier.add(start, lastBefore(last, count) + 1L);
      }
    }
    return earlier;
  }

  /** The last day that, moved {@code count} periods on, lands on {@code day} or before it. */
  OptionalInt dayBefore(int day, int count) {
    return has(indexOf(day)) && has(indexOf(day) - count)
        ? OptionalInt.of(lastBefore(day, count))
        : OptionalInt.empty();
  }

  /**
   * The rolling window of {@code count} periods that ends on {@code day}, cut off at the first
   * period.
   */
  RoaringBitmap endingWith(int day, int count) {
    return has(indexOf(day))
        ? Days.between(dayBefore(day, count).orElse(bounds[0] - 1) + 1, day)
        : new RoaringBitmap();
  }

  private int lastBefore(int day, int count) {
    int own = indexOf(day);
    int other = own - count;
    int last = bounds[other + 1] - 1;
    if (day == bounds[own + 1] - 1) {
      return last;
    }
    // Whole months go by their dates, so that a leap day shifts nothing.
    int same =
        areWholeMonths(own, other)
            ? Days.number(sameDate(Days.date(day), own, other))
            : bounds[other] + day - bounds[own];
    return Math.min(same, last);
  }

  private LocalDate sameDate(LocalDate date, int own, int other) {
    long months = ChronoUnit.MONTHS.between(Days.date(bounds[other]), Days.date(bounds[own]));
    LocalDate earlier = date.minusMonths(months);
    return date.getDayOfMonth() == date.lengthOfMonth()
        ? earlier.withDayOfMonth(earlier.lengthOfMonth())
        : earlier;
  }

  private boolean areWholeMonths(int one, int other) {
    int dayOfMonth = Days.date(bounds[one]).getDayOfMonth();
    return Days.date(bounds[one + 1]).getDayOfMonth() == dayOfMonth
        && Days.date(bounds[other]).getDayOfMonth() == dayOfMonth
        && Days.date(bounds[other + 1]).getDayOfMonth() == dayOfMonth;
  }

  /** The position of the period that holds a day, which is out of range if none does. */
  int indexOf(int day) {
    int found = Arrays.binarySearch(bounds, day);
    return found >= 0 ? found : -found - 2;
  }

  private boolean has(int period) {
    return period >= 0 && period < size();
  }

  private int size() {
    return bounds.length - 1;
  }
}
