package io.cuboid.planner.period;

import io.cuboid.spi.expr.Expr;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Tells keys and filters that recur within a period, such as a weekday or a holiday flag, from
 * those that name a period. A recurring one applies unchanged to the days that a metric reads:
 * Fridays are compared with Fridays.
 *
 * @param steps the steps that move the days before such a key is applied
 */
record RecurringKeys(DateSpine spine, List<TimeStep> steps) {
  private static final int WEEK = 7;

  boolean recurs(Expr value) {
    if (spine.days().isEmpty()) {
      return false;
    }
    if (value instanceof Expr.ColumnRef) {
      return !value.equals(TimeAxis.DAY) && comesBack(value);
    }
    List<Expr> inputs =
        value.operands().stream().filter(each -> !each.references().isEmpty()).toList();
    if (inputs.size() == 1 && isDay(inputs.get(0))) {
      return value instanceof Expr.Call && repeatsWeekly(value) && comesBack(value);
    }
    return !inputs.isEmpty() && inputs.stream().allMatch(this::recurs);
  }

  private static boolean isDay(Expr value) {
    return value.equals(TimeAxis.DAY) || (value instanceof Expr.Cast cast && isDay(cast.operand()));
  }

  private boolean repeatsWeekly(Expr value) {
    int first = spine.days().first();
    List<RoaringBitmap> byValue =
        List.copyOf(spine.split(List.of(value), Days.between(first, first + 52 * WEEK)).values());
    return byValue.size() > 1
        && byValue.stream()
                .mapToLong(days -> days.stream().map(day -> day % WEEK).distinct().count())
                .sum()
            == WEEK;
  }

  /**
   * Whether a value comes back after a gap: within one unit of a PERIOD_AGO or, for running totals,
   * within a week.
   */
  private boolean comesBack(Expr value) {
    BiPredicate<Integer, Integer> near =
        steps.stream().allMatch(TimeStep::isAdditive)
            ? this::lieInOneUnit
            : (earlier, later) -> later - earlier <= WEEK;
    return spine.split(List.of(value), spine.days()).values().stream()
        .map(Days::spans)
        .anyMatch(
            spans ->
                IntStream.range(1, spans.size())
                    .anyMatch(at -> near.test(spans.get(at - 1).last(), spans.get(at).first())));
  }

  private boolean lieInOneUnit(int earlier, int later) {
    return steps.stream()
        .filter(TimeStep::isAgo)
        .flatMapToInt(step -> spine.periods(((TimeStep.Window) step).unit()).start(later).stream())
        .anyMatch(start -> start <= earlier);
  }
}
