package io.cuboid.planner.period;

import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.spi.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.roaringbitmap.RoaringBitmap;

/** Maps sets of days through the steps of a time metric, outermost first. */
final class DayMapping {
  private static final TimeStep.Unit YEAR = new TimeStep.CalendarUnit(TimeGrain.YEAR);

  private final DateSpine spine;
  private final List<TimeStep> steps;
  private final boolean wholeWeeks;

  /**
   * The steps' expressions are over the date spine.
   *
   * @param wholeWeeks whether the query asks for whole weeks, so that years go by their ISO weeks
   */
  DayMapping(DateSpine spine, List<TimeStep> steps, boolean wholeWeeks) {
    this.spine = spine;
    this.steps = steps;
    this.wholeWeeks = wholeWeeks;
  }

  /**
   * Maps each set through the steps from {@code from} up to, but not including, {@code to}.
   *
   * @param weeks whether the sets are the weeks of one range of days
   */
  List<RoaringBitmap> apply(List<RoaringBitmap> sets, int from, int to, boolean weeks) {
    List<RoaringBitmap> mapped = sets;
    for (int step = from; step < to; step++) {
      Cancellation.current().check();
      boolean stillWeeks =
          weeks && steps.subList(from, step).stream().allMatch(TimeStep::isAdditive);
      UnaryOperator<RoaringBitmap> mapping = mapping(step, mapped, stillWeeks);
      mapped = new ArrayList<>(mapped);
      mapped.replaceAll(
          days -> days.isEmpty() ? days : RoaringBitmap.and(mapping.apply(days), spine.days()));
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
   * Maps each week to the ISO week of the same number {@code count} years earlier, clipped to the
   * earlier dates of the whole range. The few days left over are mapped by date, so that the weeks
   * add up to the range.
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

  /**
   * Falls back to the nearest day. No day of February maps to 30 March, but a balance or running
   * total a month before that still has a value.
   */
  private static RoaringBitmap orNearest(RoaringBitmap days, OptionalInt nearest) {
    return days.isEmpty() ? Days.of(nearest.stream()) : days;
  }

  static RoaringBitmap union(List<RoaringBitmap> sets) {
    return RoaringBitmap.or(sets.iterator());
  }
}
