package io.cuboid.tck.metrics;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import io.cuboid.tck.metrics.Attribute.Kind;
import io.cuboid.tck.metrics.Metric.Ago;
import io.cuboid.tck.metrics.Metric.Balance;
import io.cuboid.tck.metrics.Metric.Filtered;
import io.cuboid.tck.metrics.Metric.Rolling;
import io.cuboid.tck.metrics.Metric.ToDate;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows that each group of a query's time keys reads, worked out one day at a time. */
final class NaiveDays {
  private final Map<LocalDate, List<Row>> rowsByDay;
  private final List<Metric> steps;
  private final List<Metric> moves;
  private final List<Attribute> recurringFilters;
  private final List<LocalDate> asked;
  private final boolean wholeWeeks;

  /**
   * Takes the time keys of all grouping sets, and the conditions on time.
   *
   * @param last the last day of the facts that the outermost time metric reads
   * @param steps the time metrics, outermost first, and between them any FILTERs on time
   */
  NaiveDays(
      List<Row> rows,
      List<Attribute> keys,
      List<Attribute> filters,
      LocalDate last,
      List<Metric> steps) {
    this.steps = steps;
    rowsByDay = rows.stream().filter(row -> row.day() != null).collect(groupingBy(Row::day));
    moves = steps.stream().takeWhile(step -> !(step instanceof Balance)).toList();
    List<Attribute> moving = filters.stream().filter(filter -> !comesBack(filter)).toList();
    boolean closed =
        moving.stream().anyMatch(filter -> filter.kind == Kind.CLOSED || filter.kind == Kind.WEEK);

    List<Attribute> periods = keys.stream().filter(key -> !comesBack(key)).toList();
    LocalDate end = closed ? LocalDate.MAX : moving.isEmpty() ? endOfPeriod(last, periods) : last;
    List<LocalDate> days =
        Unit.DAYS.stream().filter(day -> !day.isAfter(end) && passes(moving, day)).toList();
    wholeWeeks =
        moving.stream().anyMatch(filter -> filter.kind == Kind.WEEK)
            || (closed
                && moving.stream().allMatch(filter -> filter.dimension.equals("day"))
                && !days.contains(Unit.DAYS.get(0))
                && areWhole(days, Unit.WEEK)
                && !areWhole(days, Unit.MONTH));
    asked = days;
    recurringFilters = filters.stream().filter(this::comesBack).toList();
  }

  private static LocalDate endOfPeriod(LocalDate day, List<Attribute> keys) {
    return Unit.DAYS.stream()
        .filter(later -> later.isAfter(day) && !label(keys, later).equals(label(keys, day)))
        .findFirst()
        .map(next -> next.minusDays(1))
        .orElse(day);
  }

  private static boolean areWhole(List<LocalDate> days, Unit unit) {
    Set<LocalDate> all = new HashSet<>(days);
    return days.stream().allMatch(day -> all.containsAll(unit.period(day, 0)));
  }

  /** Whether it is a weekday or a holiday, which recurs within what the steps compare or add up. */
  private boolean comesBack(Attribute attribute) {
    if (attribute.kind != Kind.WEEKDAY && attribute.kind != Kind.HOLIDAY) {
      return false;
    }
    return !areAdditive(moves)
        || moves.stream()
            .anyMatch(
                step ->
                    step instanceof Ago ago
                        && ago.unit() != Unit.DAY
                        && (ago.unit() != Unit.WEEK || attribute.kind == Kind.HOLIDAY));
  }

  private static boolean areAdditive(List<Metric> steps) {
    return steps.stream().allMatch(step -> step instanceof Ago || step instanceof Filtered);
  }

  /** By the values of one grouping set's time keys. */
  Map<List<Object>, List<Row>> read(List<Attribute> keys) {
    boolean oneDay = asked.size() == 1;
    List<Attribute> periods = keys.stream().filter(key -> oneDay || !comesBack(key)).toList();
    boolean byDay =
        oneDay
            || periods.stream().anyMatch(key -> key.kind == Kind.DAY)
            || isWeekAndWeekday(periods);
    List<LocalDate> shown = asked.stream().filter(day -> passes(recurringFilters, day)).toList();
    boolean picksDays = oneDay || (byDay && !areAdditive(moves));
    List<Attribute> own = byDay ? keys : periods;
    Map<List<Object>, NavigableSet<LocalDate>> groups = new HashMap<>();
    boolean weeks = own.stream().anyMatch(key -> key.kind == Kind.WEEK);
    List<Attribute> coarser =
        periods.stream()
            .filter(key -> weeks && (key.kind == Kind.PERIOD || key.kind == Kind.HOLIDAY))
            .toList();
    for (List<LocalDate> frame : by(coarser, picksDays ? shown : asked).values()) {
      Map<List<Object>, List<LocalDate>> parts = by(own, frame);
      moved(parts, weeks)
          .forEach(
              (label, days) -> {
                LocalDate day = parts.get(label).get(0);
                List<Object> ownLabel = label(keys, day);
                if (recurringFilters.isEmpty() && own.equals(keys)) {
                  groups.put(ownLabel, days);
                  return;
                }
                for (LocalDate read : days) {
                  if (picksDays
                      || (passes(recurringFilters, read) && (!byDay || !shown.isEmpty()))) {
                    LocalDate at =
                        byDay && !picksDays && !recurringFilters.isEmpty()
                            ? nearest(shown, day, read)
                            : day;
                    groups
                        .computeIfAbsent(
                            keys.stream()
                                .map(key -> key.on(own.contains(key) ? at : read))
                                .toList(),
                            unused -> new TreeSet<>())
                        .add(read);
                  }
                }
              });
    }
    Map<List<Object>, List<Row>> rows = new HashMap<>();
    groups.forEach((label, days) -> rows.put(label, rows(days, moves.size(), new HashMap<>())));
    return rows;
  }

  private static boolean isWeekAndWeekday(List<Attribute> keys) {
    return keys.stream()
        .map(key -> key.kind)
        .toList()
        .containsAll(List.of(Kind.WEEK, Kind.WEEKDAY));
  }

  private static LocalDate nearest(List<LocalDate> shown, LocalDate day, LocalDate read) {
    return IntStream.rangeClosed(-3, 3)
        .mapToObj(day::plusDays)
        .filter(near -> near.getDayOfWeek() == read.getDayOfWeek() && shown.contains(near))
        .findFirst()
        .orElseGet(
            () ->
                shown.stream()
                    .min(Comparator.comparing(near -> Math.abs(ChronoUnit.DAYS.between(day, near))))
                    .orElseThrow());
  }

  /** The parts of one frame, through the steps before the first balance. */
  private Map<List<Object>, NavigableSet<LocalDate>> moved(
      Map<List<Object>, List<LocalDate>> parts, boolean weeks) {
    Map<List<Object>, NavigableSet<LocalDate>> current = new HashMap<>();
    parts.forEach((label, days) -> current.put(label, new TreeSet<>(days)));
    for (int at = 0; at < moves.size(); at++) {
      int step = at;
      if (weeks
          && !wholeWeeks
          && moves.get(step) instanceof Ago ago
          && ago.unit() == Unit.YEAR
          && areAdditive(moves.subList(0, step))) {
        Map<List<Object>, NavigableSet<LocalDate>> aligned = sameWeeks(current, ago.count());
        current.replaceAll(
            (label, days) -> orNearest(aligned.getOrDefault(label, new TreeSet<>()), days, step));
      } else {
        current.replaceAll((label, days) -> after(days, step));
      }
    }
    return current;
  }

  /**
   * Each earlier day of the frame goes to its ISO week if the frame has it, or else by its date.
   */
  private static Map<List<Object>, NavigableSet<LocalDate>> sameWeeks(
      Map<List<Object>, NavigableSet<LocalDate>> parts, int years) {
    Map<LocalDate, List<List<Object>>> labels = new HashMap<>();
    parts.forEach(
        (label, days) ->
            days.forEach(
                day -> labels.computeIfAbsent(day, unused -> new ArrayList<>()).add(label)));
    Map<List<Object>, NavigableSet<LocalDate>> aligned = new HashMap<>();
    labels.forEach(
        (day, byDate) -> {
          for (LocalDate earlier : Unit.YEAR.meeting(day, years)) {
            labels
                .getOrDefault(Unit.ISO_YEAR.later(earlier, years), byDate)
                .forEach(
                    label ->
                        aligned.computeIfAbsent(label, unused -> new TreeSet<>()).add(earlier));
          }
        });
    return aligned;
  }

  private NavigableSet<LocalDate> after(NavigableSet<LocalDate> days, int at) {
    Metric step = steps.get(at);
    if (days.isEmpty()) {
      return days;
    }
    if (step instanceof Filtered filtered) {
      return set(days.stream().filter(filtered.condition()::passes));
    }
    if (step instanceof Ago ago) {
      return orNearest(
          set(days.stream().flatMap(day -> unitOf(ago).meeting(day, ago.count()).stream())),
          days,
          at);
    }
    LocalDate last = days.last();
    if (step instanceof ToDate toDate) {
      return set(
          toDate.unit().period(last, 0).stream()
              .filter(day -> matters(day, at) && !day.isAfter(last)));
    }
    Rolling rolling = (Rolling) step;
    return set(
        IntStream.rangeClosed(-rolling.count(), 0)
            .boxed()
            .flatMap(back -> rolling.unit().period(last, back).stream())
            .filter(day -> matters(day, at) && !day.isAfter(last))
            .filter(
                day ->
                    Objects.requireNonNullElse(
                            rolling.unit().later(day, rolling.count()), LocalDate.MAX)
                        .isAfter(last)));
  }

  /** After the last step, only the days with rows do. */
  private boolean matters(LocalDate day, int at) {
    return at < steps.size() - 1 || rowsByDay.containsKey(day);
  }

  private Unit unitOf(Ago ago) {
    return wholeWeeks && ago.unit() == Unit.YEAR ? Unit.ISO_YEAR : ago.unit();
  }

  private NavigableSet<LocalDate> orNearest(
      NavigableSet<LocalDate> earlier, NavigableSet<LocalDate> days, int at) {
    if (!earlier.isEmpty() || days.isEmpty() || areAdditive(steps.subList(at, steps.size()))) {
      return earlier;
    }
    Ago ago = (Ago) steps.get(at);
    return set(
        unitOf(ago).period(days.last(), -ago.count()).stream()
            .filter(day -> !unitOf(ago).later(day, ago.count()).isAfter(days.last()))
            .max(Comparator.naturalOrder())
            .stream());
  }

  /**
   * The rows after the remaining steps, of those that have the values which balances have fixed.
   */
  private List<Row> rows(NavigableSet<LocalDate> days, int at, Map<String, Object> fixed) {
    if (at == steps.size()) {
      return rowsOn(days).filter(row -> has(row, fixed, fixed.keySet())).toList();
    }
    if (!(steps.get(at) instanceof Balance balance)) {
      return rows(after(days, at), at + 1, fixed);
    }
    Map<Map<String, Object>, LocalDate> picked = new HashMap<>();
    rowsOn(balance.closing() ? days.descendingSet() : days)
        .filter(row -> has(row, fixed, balance.dimensions()))
        .forEach(
            row -> {
              Map<String, Object> values = new HashMap<>(fixed);
              balance.dimensions().forEach(dimension -> values.put(dimension, row.get(dimension)));
              picked.putIfAbsent(values, row.day());
            });
    return picked.entrySet().stream()
        .flatMap(each -> rows(set(Stream.of(each.getValue())), at + 1, each.getKey()).stream())
        .toList();
  }

  private static boolean has(Row row, Map<String, Object> values, Collection<String> dimensions) {
    return dimensions.stream()
        .allMatch(
            each -> !values.containsKey(each) || Objects.equals(row.get(each), values.get(each)));
  }

  private Stream<Row> rowsOn(Set<LocalDate> days) {
    return days.stream().flatMap(day -> rowsByDay.getOrDefault(day, List.of()).stream());
  }

  private static NavigableSet<LocalDate> set(Stream<LocalDate> days) {
    return days.collect(toCollection(TreeSet::new));
  }

  private static Map<List<Object>, List<LocalDate>> by(List<Attribute> keys, List<LocalDate> days) {
    return days.stream().collect(groupingBy(day -> label(keys, day)));
  }

  private static List<Object> label(List<Attribute> keys, LocalDate day) {
    return keys.stream().map(key -> key.on(day)).toList();
  }

  private static boolean passes(List<Attribute> conditions, LocalDate day) {
    return conditions.stream().allMatch(condition -> condition.passes(day));
  }
}
