package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/**
 * The days that groups read under {@code CLOSING(m, d)} or {@code OPENING(m, d)}, where each value
 * of the dimensions has its own last or first day. There are too many to list as literals, so a
 * plan computes them.
 *
 * @param table a plan of a group's number, a day, and a value of each dimension
 * @param days all the days that the table may contain
 */
record SemiAdditiveDays(Plan table, List<Expr> dimensions, RoaringBitmap days) {
  /**
   * Keeps, for each group and value, the first or last day on which the fact has a row of it.
   *
   * @param byDay a request for the fact's days, whatever the query's filters
   */
  SemiAdditiveDays pick(TimeStep.Balance balance, AggregateRequest byDay, FactReader facts) {
    Plan held =
        facts.answer(byDay.groupedBy(Plans.concat(byDay.keys(), balance.dimensions()), List.of()));
    List<Expr> own = Plans.columns(held);
    List<Expr> before = Plans.references(table.types(), own.size());
    List<Expr> on =
        new ArrayList<>(List.of(new Expr.Compare(Comparison.EQUAL, own.get(0), before.get(1))));
    List<Expr> all = new ArrayList<>(dimensions);
    List<Expr> keys = new ArrayList<>(before);
    keys.remove(1);
    for (int at = 0; at < balance.dimensions().size(); at++) {
      int known = all.indexOf(balance.dimensions().get(at));
      if (known < 0) {
        all.add(balance.dimensions().get(at));
        keys.add(own.get(1 + at));
      } else {
        on.add(new Expr.Compare(Comparison.NOT_DISTINCT, own.get(1 + at), keys.get(1 + known)));
      }
    }
    AggregateCall day =
        facts.functions().bindAggregate(balance.closing() ? "max" : "min", own.subList(0, 1));
    Plan picked =
        Plans.aggregate(Plans.join(Plan.Join.Kind.INNER, held, table, on), keys, List.of(day));
    List<Expr> columns = new ArrayList<>(Plans.columns(picked));
    columns.add(1, columns.remove(keys.size()));
    return new SemiAdditiveDays(Plans.project(picked, columns), all, days);
  }

  /**
   * Maps each picked day through the steps {@code from} to {@code to}, keeping days on which the
   * fact has rows.
   */
  SemiAdditiveDays move(DayMapping mapping, int from, int to, RoaringBitmap withRows) {
    if (from == to) {
      return this;
    }
    int[] picked = days.toArray();
    List<RoaringBitmap> read =
        mapping.apply(days.stream().mapToObj(RoaringBitmap::bitmapOf).toList(), from, to, false);
    Map<Expr.Literal, RoaringBitmap> byPicked = new LinkedHashMap<>();
    for (int at = 0; at < picked.length; at++) {
      byPicked.put(Days.literal(picked[at]), RoaringBitmap.and(read.get(at), withRows));
    }
    byPicked.values().removeIf(RoaringBitmap::isEmpty);
    DayBridgeTable moves = new DayBridgeTable(Type.DATE, byPicked);
    List<Expr> columns = new ArrayList<>(Plans.columns(table));
    List<Expr> move = Plans.references(List.of(Type.DATE, Type.DATE), columns.size());
    Expr on = new Expr.Compare(Comparison.EQUAL, columns.set(1, move.get(1)), move.get(0));
    return new SemiAdditiveDays(
        Plans.project(Plans.join(Plan.Join.Kind.INNER, table, moves.byDay(), List.of(on)), columns),
        dimensions,
        moves.allDays());
  }
}
