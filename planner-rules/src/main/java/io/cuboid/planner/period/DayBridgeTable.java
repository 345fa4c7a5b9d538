package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/**
 * The bridge table that says which groups read which days, as a plan with the columns (group, day).
 *
 * @param days each group's days; no set is empty, and each has only days with fact rows
 */
record DayBridgeTable(Type groupType, Map<Expr.Literal, RoaringBitmap> days) {
  /** Beyond this many (group, day) pairs the plan lists ranges of days, and a join expands them. */
  private static final int MAX_PAIRS = 20_000;

  private static final int MAX_RANGES = 1_000_000;

  RoaringBitmap allDays() {
    return DayMapping.union(List.copyOf(days.values()));
  }

  long pairs() {
    return days.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  Plan byDay() {
    if (pairs() > MAX_PAIRS) {
      return fromRanges();
    }
    List<List<Expr>> rows = new ArrayList<>();
    days.forEach(
        (group, its) -> its.stream().forEach(day -> rows.add(List.of(group, Days.literal(day)))));
    return new Plan.Rows(columns(Type.DATE), rows);
  }

  /**
   * The smaller table of (group, period), if every group reads only whole periods.
   *
   * @param periods the days with fact rows in each period, keyed by a list of the period's one
   *     value
   */
  Optional<Plan.Rows> byPeriod(Type type, Map<List<Expr.Literal>, RoaringBitmap> periods) {
    Map<Integer, List<Expr.Literal>> periodOf = new HashMap<>();
    periods.forEach((period, its) -> its.stream().forEach(day -> periodOf.put(day, period)));
    List<List<Expr>> rows = new ArrayList<>();
    for (Map.Entry<Expr.Literal, RoaringBitmap> group : days.entrySet()) {
      for (RoaringBitmap rest = group.getValue().clone(); !rest.isEmpty(); ) {
        List<Expr.Literal> period = Objects.requireNonNull(periodOf.get(rest.first()));
        RoaringBitmap whole = Objects.requireNonNull(periods.get(period));
        if (!rest.contains(whole) || period.get(0).value() == null || rows.size() > MAX_PAIRS) {
          return Optional.empty();
        }
        rows.add(List.of(group.getKey(), period.get(0)));
        rest.andNot(whole);
      }
    }
    return Optional.of(new Plan.Rows(columns(type), rows));
  }

  /** Ranges are cut at the ends of months, so that the month can be the key of a hash join. */
  private Plan fromRanges() {
    RoaringBitmap all = allDays();
    List<List<Expr>> ranges = new ArrayList<>();
    days.forEach(
        (group, its) -> {
          RoaringBitmap others = RoaringBitmap.andNot(all, its);
          for (int first = its.first(); first >= 0; ) {
            int month = Days.start(TimeGrain.MONTH, first);
            int end = month + Days.date(month).lengthOfMonth();
            int other = (int) others.nextValue(first);
            end = other >= 0 ? Math.min(end, other) : end;
            ranges.add(
                List.of(group, Days.literal(month), Days.literal(first), Days.literal(end - 1)));
            first = (int) its.nextValue(end);
          }
          if (ranges.size() > MAX_RANGES) {
            throw SqlState.LIMIT_EXCEEDED.error(
                "A time metric would read more than %s stretches of days; filter by time, or group by a longer period"
                    .formatted(MAX_RANGES));
          }
        });
    Column month = new Column("month", Type.DATE);
    Column day = new Column("day", Type.DATE);
    Plan groupRanges =
        new Plan.Rows(
            List.of(
                new Column("reader", groupType),
                month,
                new Column("first_day", Type.DATE),
                new Column("last_day", Type.DATE)),
            ranges);
    List<List<Expr>> rows = new ArrayList<>();
    for (int each : all) {
      rows.add(List.of(Days.literal(Days.start(TimeGrain.MONTH, each)), Days.literal(each)));
    }
    Plan months = new Plan.Rows(List.of(month, day), rows);
    List<Expr> at = Expr.columnsOf(Plans.concat(groupRanges.types(), months.types()));
    List<Expr> inRange =
        List.of(
            new Expr.Compare(Comparison.EQUAL, at.get(1), at.get(4)),
            new Expr.Compare(Comparison.LESS_OR_EQUAL, at.get(2), at.get(5)),
            new Expr.Compare(Comparison.GREATER_OR_EQUAL, at.get(3), at.get(5)));
    Plan joined = Plans.join(Plan.Join.Kind.INNER, groupRanges, months, inRange);
    return Plans.project(joined, List.of(at.get(0), at.get(5)));
  }

  private List<Column> columns(Type type) {
    return List.of(new Column("reader", groupType), new Column("period", type));
  }
}
