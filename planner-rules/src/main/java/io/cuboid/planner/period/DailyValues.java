package io.cuboid.planner.period;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A column's single value on each of some days, from which its periods are inferred. */
final class DailyValues {
  private static final int WEEK = 7;

  /** With fewer days than these, a pattern in them may well be chance. */
  private static final int ENOUGH_DAYS = 28;

  private static final YearMonth JANUARY = YearMonth.of(1, 1);

  private final NavigableMap<Integer, Expr.Literal> values;
  private final List<Run> runs = new ArrayList<>();

  /** Successive known days with the same value. */
  private record Run(int first, int last, int days, Expr.Literal value) {}

  DailyValues(NavigableMap<Integer, Expr.Literal> values) {
    this.values = values;
    values.forEach(
        (day, value) -> {
          int end = runs.size() - 1;
          if (end >= 0 && runs.get(end).value().equals(value)) {
            runs.set(end, new Run(runs.get(end).first(), day, runs.get(end).days() + 1, value));
          } else {
            runs.add(new Run(day, day, 1, value));
          }
        });
  }

  /** Whether it has every day from its first to its last, as a calendar table does. */
  boolean isComplete() {
    return values.size() >= ENOUGH_DAYS && values.lastKey() - values.firstKey() < values.size();
  }

  /**
   * Whether the values follow the calendar: they last for days on end, or number the periods, or
   * number the days of the month.
   *
   * @param rows the fact's row count; numbered values need two rows each, on average, to count as
   *     periods
   */
  boolean followCalendar(long rows) {
    if (runs.size() < 2) {
      return false;
    }
    boolean lasting =
        values.size() >= ENOUGH_DAYS
            && runs.subList(1, runs.size() - 1).stream().allMatch(run -> run.days() > 1);
    return lasting
        || (rows >= 2L * runs.size() && areNumbered())
        || (values.size() >= 3 * ENOUGH_DAYS && goBy(day -> Days.date(day).getDayOfMonth()));
  }

  boolean followWeekday() {
    return runs.size() > 1 && values.size() >= ENOUGH_DAYS && goBy(day -> day % WEEK);
  }

  private boolean goBy(IntUnaryOperator part) {
    Map<Integer, Expr.Literal> seen = new HashMap<>();
    return values.entrySet().stream()
        .allMatch(
            day ->
                seen.computeIfAbsent(part.applyAsInt(day.getKey()), unused -> day.getValue())
                    .equals(day.getValue()));
  }

  /** Whether each value has a digit, and sorts after the one before. */
  private boolean areNumbered() {
    List<String> texts = runs.stream().map(run -> String.valueOf(run.value().value())).toList();
    Comparator<String> order =
        Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());
    return texts.stream().allMatch(text -> text.chars().anyMatch(Character::isDigit))
        && IntStream.range(1, texts.size())
            .allMatch(at -> order.compare(texts.get(at - 1), texts.get(at)) < 0);
  }

  /**
   * Infers the periods, whose bounds may lie on days without data. It tries years, half years,
   * quarters and months, and then periods that all start on the same weekday.
   *
   * @param ongoing whether the last period may go on after the last known day
   */
  Periods periods(boolean ongoing) {
    if (runs.isEmpty()) {
      return new Periods(new int[0], List.of());
    }
    return IntStream.of(12, 6, 3, 1)
        .mapToObj(this::ofMonths)
        .flatMap(Optional::stream)
        .findFirst()
        .orElseGet(() -> ofWeeks(ongoing));
  }

  /**
   * Periods of {@code length} months, if they fit the runs. Of several alignments it prefers
   * January, and then the one with the latest starts.
   */
  private Optional<Periods> ofMonths(int length) {
    return IntStream.range(0, length)
        .mapToObj(offset -> new MonthGrid(length, offset))
        .filter(grid -> fits(grid::indexOf))
        .max(
            Comparator.comparing((MonthGrid grid) -> grid.offset() == 0)
                .thenComparingLong(grid -> sumOfStarts(day -> grid.start(grid.indexOf(day)))))
        .map(this::on);
  }

  /**
   * Periods of {@code length} months, one of which starts {@code offset} months after a January.
   */
  private record MonthGrid(int length, int offset) {
    int indexOf(int day) {
      return Math.floorDiv((int) JANUARY.until(Days.date(day), ChronoUnit.MONTHS) - offset, length);
    }

    int start(int index) {
      LocalDate first = JANUARY.plusMonths((long) index * length + offset).atDay(1);
      return Days.number(first);
    }
  }

  private boolean fits(IntUnaryOperator periodOf) {
    return runs.stream()
            .allMatch(run -> periodOf.applyAsInt(run.first()) == periodOf.applyAsInt(run.last()))
        && runs.stream().mapToInt(Run::first).map(periodOf).distinct().count() == runs.size();
  }

  private long sumOfStarts(IntUnaryOperator start) {
    return runs.stream().mapToLong(run -> start.applyAsInt(run.first())).sum();
  }

  /** A period without a known day has no known value. */
  private Periods on(MonthGrid grid) {
    Map<Integer, Expr.Literal> known = new HashMap<>();
    runs.forEach(run -> known.put(grid.indexOf(run.first()), run.value()));
    Type type = runs.get(0).value().type();
    int first = grid.indexOf(values.firstKey());
    int last = grid.indexOf(values.lastKey());
    return new Periods(
        IntStream.rangeClosed(first, last + 1).map(grid::start).toArray(),
        IntStream.rangeClosed(first, last)
            .mapToObj(index -> known.getOrDefault(index, new Expr.Literal(null, type)))
            .toList());
  }

  private Periods ofWeeks(boolean ongoing) {
    IntUnaryOperator start =
        IntStream.range(0, WEEK)
            .<IntUnaryOperator>mapToObj(weekday -> day -> day - Math.floorMod(day - weekday, WEEK))
            .filter(candidate -> runs.size() > 2 && startsBetweenRuns(candidate))
            .max(Comparator.comparingLong(this::sumOfStarts))
            .orElse(IntUnaryOperator.identity());
    int last = runs.size();
    int[] bounds = new int[last + 1];
    IntStream.range(0, last).forEach(run -> bounds[run] = start.applyAsInt(runs.get(run).first()));
    bounds[last] = values.lastKey() + 1;
    if (ongoing && last > 1) {
      bounds[last] = Math.max(bounds[last], 2 * bounds[last - 1] - bounds[last - 2]);
    }
    return new Periods(bounds, runs.stream().map(Run::value).toList());
  }

  private boolean startsBetweenRuns(IntUnaryOperator start) {
    return IntStream.range(1, runs.size())
        .allMatch(run -> start.applyAsInt(runs.get(run).first()) > runs.get(run - 1).last());
  }
}
