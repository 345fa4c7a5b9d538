package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import java.util.List;
import java.util.function.IntPredicate;
import org.roaringbitmap.RoaringBitmap;

/**
 * Works out which days a query's filters select, before any time metric moves them.
 *
 * @param conditions the query's conditions on the day, other than recurring ones
 * @param matches for each table that the query joins on the day, whether the join keeps a day
 * @param lastDay the last day on which the facts have rows
 */
record TimeFilter(DateSpine spine, List<Expr> conditions, List<Expr> matches, int lastDay) {
  /**
   * The selected days. A filter without an upper bound stops at {@code lastDay}. With no filter,
   * they run to the end of the shortest grouped period that holds that day, in all grouping sets
   * alike, so that totals add up.
   *
   * @param keys the query's keys that divide time into periods
   */
  RoaringBitmap days(List<Expr> keys) {
    RoaringBitmap days = spine.passing(Plans.concat(conditions, matches), spine.days());
    if (days.isEmpty() || hasUpperEnd()) {
      return days;
    }

    return RoaringBitmap.and(
        days, Days.between(0, all().isEmpty() ? endOfPeriod(lastDay, keys) : lastDay));
  }

  /**
   * Whether the filter is written in weeks, or its dates make whole weeks that are not whole
   * months.
   */
  boolean isOfWeeks(RoaringBitmap days) {
    return conditions.stream().anyMatch(TimeFilter::readsWeeks)
        || (!days.isEmpty()
            && conditions.stream().allMatch(TimeFilter::readsOnlyDay)
            && days.first() > spine.days().first()
            && Days.areWhole(TimeGrain.WEEK, days)
            && !Days.areWhole(TimeGrain.MONTH, days)
            && hasUpperEnd());
  }

  static boolean readsWeeks(Expr value) {
    return value
        .walk()
        .flatMap(part -> TimeGrain.constantWithin(part).stream())
        .anyMatch(TimeGrain.WEEK::equals);
  }

  private static boolean readsOnlyDay(Expr value) {
    return value.references().length() <= 1;
  }

  /**
   * The conditions, and the joins that drop some of the fact's days. A join to a complete calendar
   * table is no filter.
   */
  private List<Expr> all() {
    return Plans.concat(conditions, filteringMatches());
  }

  private List<Expr> filteringMatches() {
    RoaringBitmap withRows = spine.daysWithRows();
    return matches.stream()
        .filter(match -> !spine.passing(List.of(match), withRows).equals(withRows))
        .toList();
  }

  private int endOfPeriod(int day, List<Expr> keys) {
    if (!spine.days().contains(day)) {
      return day;
    }
    RoaringBitmap later = RoaringBitmap.and(spine.days(), Days.between(day, spine.days().last()));
    int end = (int) spine.split(keys, later).values().iterator().next().nextAbsentValue(day) - 1;
    return later.contains(end + 1) ? end : day;
  }

  /**
   * Whether the filter has an upper bound. A condition on a joined table cannot be evaluated past
   * that table's last day, so its form decides.
   */
  private boolean hasUpperEnd() {
    List<Expr> onTables = conditions.stream().filter(this::readsTable).toList();
    List<Expr> others = all().stream().filter(each -> !onTables.contains(each)).toList();
    return spine.passing(others, spine.farDays()).isEmpty()
        || onTables.stream().anyMatch(this::endsWithinTable);
  }

  private boolean readsTable(Expr condition) {
    return columns(condition).stream().anyMatch(column -> known(column, spine.farDays()).isEmpty());
  }

  private boolean endsWithinTable(Expr condition) {
    IntPredicate fails =
        day -> spine.passing(List.of(condition), RoaringBitmap.bitmapOf(day)).isEmpty();
    return columns(condition).stream()
        .filter(column -> !column.equals(TimeAxis.DAY) && !recurs(column))
        .map(column -> known(column, spine.days()))
        .anyMatch(known -> known.isEmpty() || isUpperBound(condition) || fails.test(known.last()));
  }

  private boolean recurs(Expr column) {
    return spine.split(List.of(column), known(column, spine.days())).values().stream()
        .anyMatch(days -> Days.spans(days).size() > 1);
  }

  private RoaringBitmap known(Expr column, RoaringBitmap among) {
    return spine.passing(List.of(new Expr.Not(new Expr.IsNull(column))), among);
  }

  private static List<Expr> columns(Expr value) {
    return value.walk().filter(Expr.ColumnRef.class::isInstance).distinct().toList();
  }

  private static boolean isUpperBound(Expr condition) {
    if (condition instanceof Expr.Compare compare) {
      Comparison comparison =
          compare.left() instanceof Expr.Literal
              ? compare.comparison().swapped()
              : compare.comparison();
      return compare.operands().stream().anyMatch(Expr.Literal.class::isInstance)
          && List.of(
                  Comparison.EQUAL,
                  Comparison.NOT_DISTINCT,
                  Comparison.LESS,
                  Comparison.LESS_OR_EQUAL)
              .contains(comparison);
    }
    if (condition instanceof Expr.And and) {
      return and.operands().stream().anyMatch(TimeFilter::isUpperBound);
    }
    if (condition instanceof Expr.Or or) {
      return or.operands().stream().allMatch(TimeFilter::isUpperBound);
    }
    return condition instanceof Expr.In;
  }
}
