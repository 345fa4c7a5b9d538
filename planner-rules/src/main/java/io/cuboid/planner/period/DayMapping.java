package io.cuboid.planner.period;

import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.spi.source.Cancellation;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.roaringbitmap.RoaringBitmap;

/** Takes sets of days through the steps of a metric, outermost first. */
final class DayMapping {
  private static final TimeStep.Unit YEAR = new TimeStep.CalendarUnit(TimeGrain.YEAR);

  private final DateSpine spine;
  private final List<TimeStep> steps;
  private final boolean wholeWeeks;

  /**
   * Takes steps over the calendar's columns.
   *
   * @param wholeWeeks whether the query asks for whole weeks, so that years go by their ISO weeks
   */
  DayMapping(DateSpine spine, List<TimeStep> steps, boolean wholeWeeks) {
    this.spine = spine;
    this.steps = steps;
    this.wholeWeeks = wholeWeeks;
  }

  /**
   * Each set after some of the steps.
   *
   * @param weeks whether the sets divide some days by weeks
   */
  List<RoaringBitmap> apply(List<RoaringBitmap> sets, int from, int to, boolean weeks) {
    List<RoaringBitmap> mapped = sets;
    for (int step = from; step < to; step++) {
      Cancellation.current().check();
      boolean stillWeeks =
          weeks && steps.subList(from, step).stream().allMatch(TimeStep::isAdditive);
      UnaryOperator<RoaringBitmap> mapping = mapping(step, mapped, stillWeeks);
      mapped =
          mapped.stream()
              .map(
                  days ->
                      days.isEmpty() ? days : RoaringBitmap.and(mapping.apply(days), spine.days()))
              .toList();
    }
    return mapped;
  }

  private UnaryOperator<RoaringBitmap> mapping(int step, List<RoaringBitmap> sets, boolean weeks) {
    if (steps.get(step) instanceof TimeStep.Filter filter) {
      RoaringBitmap passing = spine.passing(filter.conditions(), union(sets));
      return days -> RoaringBitmap.and(days, passing);
    }
    if (steps.get(step) instanceof TimeStep.Balance balance) {
      return days -> {
        RoaringBitmap held = RoaringBitmap.and(days, spine.daysWithRows());
        return held.isEmpty()
            ? held
            : RoaringBitmap.bitmapOf(balance.closing() ? held.last() : held.first());
      };
    }
    TimeStep.Window move = (TimeStep.Window) steps.get(step);
    Periods periods = spine.periods(move.unit());
    return switch (move.kind()) {
      case TO_DATE ->
          days -> Days.between(periods.start(days.last()).orElse(days.last() + 1), days.last());
      case ROLLING -> days -> periods.endingWith(days.last(), move.count());
      case AGO -> {
        boolean byYears = move.unit().equals(YEAR);
        Periods own = byYears && wholeWeeks ? spine.isoYears() : periods;
        UnaryOperator<RoaringBitmap> earlier =
            byYears && weeks && !wholeWeeks
                ? sameWeeks(union(sets), periods, move.count())
                : days -> own.before(days, move.count());
        yield steps.subList(step, steps.size()).stream().allMatch(TimeStep::isAdditive)
            ? earlier
            : days -> orNearest(earlier.apply(days), own.dayBefore(days.last(), move.count()));
      }
    };
  }

  /**
   * Each week meets the ISO week of its number, as far as that lies in the earlier days of all the
   * weeks together. The few days that this leaves over go by their dates, so the weeks add up.
   */
  private UnaryOperator<RoaringBitmap> sameWeeks(RoaringBitmap all, Periods years, int count) {
    Periods isoYears = spine.isoYears();
    RoaringBitmap byDates = years.before(all, count);
    RoaringBitmap byWeeks = isoYears.before(all, count);
    return days ->
        RoaringBitmap.or(
            RoaringBitmap.and(isoYears.before(days, count), byDates),
            RoaringBitmap.andNot(years.before(days, count), byWeeks));
  }

  /** No day of February meets 30 March, but a balance or a running total there still has one. */
  private static RoaringBitmap orNearest(RoaringBitmap days, OptionalInt nearest) {
    return days.isEmpty() ? Days.of(nearest.stream()) : days;
  }

  static RoaringBitmap union(List<RoaringBitmap> sets) {
    return RoaringBitmap.or(sets.iterator());
  }
}
