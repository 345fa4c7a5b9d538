package io.cuboid.planner.period;

import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Sets of days, as bitmaps of the days' numbers. The first day of the year 1 has the number 0. */
final class Days {
  private static final long ORIGIN = LocalDate.of(1, 1, 1).toEpochDay();

  private Days() {}

  /** The days from one to another, both included. */
  record Span(int first, int last) {}

  static int number(LocalDate date) {
    return (int) (date.toEpochDay() - ORIGIN);
  }

  static LocalDate date(int day) {
    return LocalDate.ofEpochDay(day + ORIGIN);
  }

  static Expr.Literal literal(int day) {
    return new Expr.Literal(date(day), Type.DATE);
  }

  /** The first day of the unit that holds a day. */
  static int start(TimeGrain unit, int day) {
    return number(unit.start(date(day)));
  }

  /** The days from {@code first} to {@code last}, inclusive; empty if {@code last} is earlier. */
  static RoaringBitmap between(int first, int last) {
    return last < first ? new RoaringBitmap() : RoaringBitmap.bitmapOfRange(first, last + 1L);
  }

  static RoaringBitmap ofYear(int year) {
    return between(number(LocalDate.of(year, 1, 1)), number(LocalDate.of(year, 12, 31)));
  }

  static RoaringBitmap of(IntStream days) {
    return RoaringBitmap.bitmapOf(days.toArray());
  }

  static RoaringBitmap where(RoaringBitmap days, IntPredicate test) {
    return of(days.stream().filter(test));
  }

  /** The runs of consecutive days, in order. */
  static List<Span> spans(RoaringBitmap days) {
    List<Span> spans = new ArrayList<>();
    for (int first = (int) days.nextValue(0); first >= 0; ) {
      int after = (int) days.nextAbsentValue(first);
      spans.add(new Span(first, after - 1));
      first = (int) days.nextValue(after);
    }
    return spans;
  }

  /** Whether the days are made of whole units. */
  static boolean areWhole(TimeGrain unit, RoaringBitmap days) {
    return spans(days).stream()
        .flatMapToInt(span -> IntStream.of(span.first(), span.last() + 1))
        .allMatch(bound -> start(unit, bound) == bound);
  }
}
