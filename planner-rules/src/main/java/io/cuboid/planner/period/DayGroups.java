package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Divides a query's days among its groups, and works out which days each group's metric reads. All
 * expressions are over the date spine.
 *
 * <p>Most keys and filters, such as a month, select a group's own days, which the metric then
 * moves. Those that {@link RecurringKeys recur}, such as a weekday, select among the moved days
 * instead, before a balance picks its day.
 */
final class DayGroups {
  private final DateSpine spine;
  private final List<TimeStep> steps;
  private final DayMapping mapping;
  private final List<Expr> recurringKeys;
  private final List<Expr> recurringFilters;
  private final RoaringBitmap days;

  /** How many steps come before the first balance. */
  private final int moves;

  DayGroups(
      DateSpine spine,
      List<Expr> keys,
      List<Expr> filters,
      List<Expr> matches,
      int lastDay,
      List<TimeStep> steps) {
    this.spine = spine;
    this.steps = steps;
    moves = (int) steps.stream().takeWhile(step -> !(step instanceof TimeStep.Balance)).count();
    Predicate<Expr> recurs = new RecurringKeys(spine, steps.subList(0, moves))::recurs;
    List<Expr> keysThatRecur = keys.stream().filter(recurs).toList();
    List<Expr> filtersThatRecur = filters.stream().filter(recurs).toList();
    TimeFilter filter = new TimeFilter(spine, without(filters, filtersThatRecur), matches, lastDay);
    RoaringBitmap asked = filter.days(without(keys, keysThatRecur));
    // Nothing recurs within a single day.
    boolean oneDay = asked.getCardinality() == 1;
    recurringKeys = oneDay ? List.of() : keysThatRecur;
    recurringFilters = oneDay ? List.of() : filtersThatRecur;
    days = oneDay ? spine.passing(filtersThatRecur, asked) : asked;
    mapping = new DayMapping(spine, steps, filter.isOfWeeks(asked));
  }

  DayMapping mapping() {
    return mapping;
  }

  /**
   * The days that each group reads, by the values of some of the keys.
   *
   * @param end how many of the steps to take
   * @param wanted whether a group is needed, given its key values
   */
  Map<List<Expr.Literal>, RoaringBitmap> read(
      List<Expr> keys, int end, Predicate<List<Expr.Literal>> wanted) {
    List<Expr> periods = without(keys, recurringKeys);
    List<Expr> late =
        keys.stream().filter(key -> recurringKeys.contains(key) && !decide(periods, key)).toList();
    List<Expr> own = without(keys, late);
    List<List<Expr.Literal>> labels = new ArrayList<>();
    List<RoaringBitmap> sets = new ArrayList<>();
    List<Expr> order = Plans.concat(own, late);
    for (var group : moved(own, periods, late.isEmpty() ? wanted : label -> true).entrySet()) {
      for (var part : spine.split(late, group.getValue()).entrySet()) {
        List<Expr.Literal> values = Plans.concat(group.getKey(), part.getKey());
        labels.add(keys.stream().map(order::indexOf).map(values::get).toList());
        sets.add(part.getValue());
      }
    }
    List<RoaringBitmap> read = mapping.apply(sets, moves, end, false);
    Map<List<Expr.Literal>, RoaringBitmap> groups = new LinkedHashMap<>();
    IntStream.range(0, labels.size()).forEach(at -> groups.put(labels.get(at), read.get(at)));
    groups.keySet().removeIf(wanted.negate());
    return groups;
  }

  /** The groups' days after the steps before a balance, and after the filters that recur. */
  private Map<List<Expr.Literal>, RoaringBitmap> moved(
      List<Expr> keys, List<Expr> periods, Predicate<List<Expr.Literal>> wanted) {
    RoaringBitmap passing = spine.passing(recurringFilters, spine.days());
    boolean byDay = !recurringFilters.isEmpty() && decide(periods, Expr.allOf(recurringFilters));
    if (byDay && !steps.subList(0, moves).stream().allMatch(TimeStep::isAdditive)) {
      // Such a filter picks the days on which a running total is shown.
      return moved(keys, RoaringBitmap.and(days, passing), wanted);
    }
    Map<List<Expr.Literal>, RoaringBitmap> groups =
        moved(keys, days, byDay ? label -> true : wanted);
    groups.replaceAll((label, read) -> RoaringBitmap.and(read, passing));
    return byDay ? onShownDays(groups, keys, RoaringBitmap.and(days, passing)) : groups;
  }

  /**
   * Moves each group's days. The weeks within one value of a coarser key, such as a month, are
   * moved together, so that they still add up to it.
   */
  private Map<List<Expr.Literal>, RoaringBitmap> moved(
      List<Expr> keys, RoaringBitmap own, Predicate<List<Expr.Literal>> wanted) {
    boolean weeks = keys.stream().anyMatch(TimeFilter::readsWeeks);
    List<Expr> coarser =
        without(keys, recurringKeys).stream()
            .filter(key -> weeks && !TimeFilter.readsWeeks(key) && lastsForDays(key))
            .toList();
    Map<List<Expr.Literal>, RoaringBitmap> groups = new LinkedHashMap<>();
    for (RoaringBitmap frame : spine.split(coarser, own).values()) {
      Map<List<Expr.Literal>, RoaringBitmap> parts = new LinkedHashMap<>(spine.split(keys, frame));
      parts.keySet().removeIf(label -> !weeks && !wanted.test(label));
      List<RoaringBitmap> read = mapping.apply(List.copyOf(parts.values()), 0, moves, weeks);
      int at = 0;
      for (List<Expr.Literal> label : parts.keySet()) {
        groups.put(label, read.get(at++));
      }
    }
    return groups;
  }

  /**
   * Handles groups of single days under a filter such as "Fridays". Each day that is read is
   * credited to the nearest shown day of its own weekday, or else to the nearest shown day.
   */
  private Map<List<Expr.Literal>, RoaringBitmap> onShownDays(
      Map<List<Expr.Literal>, RoaringBitmap> groups, List<Expr> keys, RoaringBitmap shown) {
    Map<List<Expr.Literal>, RoaringBitmap> own = spine.split(keys, days);
    Map<Integer, List<Expr.Literal>> labels = new HashMap<>();
    own.forEach((label, its) -> its.stream().forEach(day -> labels.put(day, label)));
    Map<List<Expr.Literal>, RoaringBitmap> moved = new LinkedHashMap<>();
    groups.forEach(
        (label, read) -> {
          int day = Objects.requireNonNull(own.get(label)).last();
          for (int earlier : shown.isEmpty() ? shown : read) {
            int sameWeekday = day + Math.floorMod(earlier - day + 3, 7) - 3;
            int target = shown.contains(sameWeekday) ? sameWeekday : nearest(shown, day);
            moved.computeIfAbsent(labels.get(target), unused -> new RoaringBitmap()).add(earlier);
          }
        });
    return moved;
  }

  private static int nearest(RoaringBitmap days, int day) {
    int before = (int) days.previousValue(day);
    int after = (int) days.nextValue(day);
    return after < 0 || (before >= 0 && day - before <= after - day) ? before : after;
  }

  /** Whether {@code keys} functionally determine {@code value} over the spine. */
  private boolean decide(List<Expr> keys, Expr value) {
    return spine.split(keys, spine.days()).size()
        == spine.split(Plans.concat(keys, List.of(value)), spine.days()).size();
  }

  private boolean lastsForDays(Expr key) {
    return spine.split(List.of(key), spine.days()).values().stream()
        .anyMatch(its -> Days.spans(its).size() < its.getCardinality());
  }

  private static List<Expr> without(List<Expr> all, List<Expr> some) {
    return all.stream().filter(each -> !some.contains(each)).toList();
  }
}
