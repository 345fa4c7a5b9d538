package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.StarJoin;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/**
 * The days on which a fact has rows, read during planning, and which of its columns the data shows
 * to depend on the day.
 */
public final class FactDays {
  /** The most rows of a table that is taken for a calendar: some 270 years. */
  private static final int MAX_CALENDAR_DAYS = 100_000;

  private final FactReader facts;
  private final Fact fact;
  private final Expr time;
  private final Expr day;
  private final Hints hints;
  private final RoaringBitmap days = new RoaringBitmap();
  private boolean hasUndatedRows;

  /** What the data shows a column to be. */
  public enum Kind {
    /** Nothing to do with time. */
    OTHER,
    /** The fact's own name or number for the day of the week. */
    WEEKDAY,
    /** A period, such as a fiscal month, that is stored in the fact's rows. */
    PERIOD,
    /** A column of the calendar table from which the fact takes its time. */
    CALENDAR
  }

  /** Reads the fact's days, under the user's row policy. */
  public FactDays(FactReader facts, Fact fact, Expr time, Hints hints) {
    this.facts = facts;
    this.fact = fact;
    this.hints = hints;
    this.time = time;
    day = time.as(Type.DATE);
    for (List<Expr.Literal> row : facts.queries().rows(grouped(List.of(day), List.of()))) {
      if (row.get(0).value() instanceof LocalDate date) {
        days.add(Days.number(date));
      } else {
        hasUndatedRows = true;
      }
    }
  }

  RoaringBitmap days() {
    return days;
  }

  public Optional<LocalDate> lastDay() {
    return days.isEmpty() ? Optional.empty() : Optional.of(Days.date(days.last()));
  }

  /** Whether each row's time is a midnight, as where a source keeps its dates as timestamps. */
  public boolean hasOnlyMidnights() {
    Expr within = new Expr.Compare(Comparison.NOT_EQUAL, time, day.as(time.type()));
    Plan some =
        facts.answer(
            AggregateRequest.of(fact, List.of(day), List.of(), hints).where(List.of(within)));
    return facts.queries().rows(new Plan.Limit(some, 0, 1)).isEmpty();
  }

  boolean hasUndatedRows() {
    return hasUndatedRows;
  }

  FactReader facts() {
    return facts;
  }

  public Kind kindOf(Expr column) {
    Optional<DailyValues> ofRows = ofRows(column);
    if (ofRows.isEmpty()) {
      return Kind.OTHER;
    }
    boolean weekday = ofRows.get().followWeekday();
    if (!weekday && !ofRows.get().followCalendar(rows())) {
      return Kind.OTHER;
    }
    return ofTimeTable(column).filter(DailyValues::isComplete).isPresent()
        ? Kind.CALENDAR
        : weekday ? Kind.WEEKDAY : Kind.PERIOD;
  }

  /** The periods of a column, unless some day has two of its values. */
  public Optional<Periods> periodsOf(Expr column) {
    return ofTimeTable(column)
        .filter(DailyValues::isComplete)
        .map(values -> values.periods(false))
        .or(() -> ofRows(column).map(values -> values.periods(true)));
  }

  /** A row for each day of the fact: the day, and then its value in each of some periods. */
  public Plan table(List<Column> columns, List<Optional<Periods>> periods) {
    List<List<Expr>> rows = new ArrayList<>();
    for (int each : days) {
      List<Expr> row = new ArrayList<>(List.of(Days.literal(each)));
      for (Optional<Periods> column : periods) {
        row.add(
            column
                .flatMap(known -> known.valueOn(each))
                .orElse(new Expr.Literal(null, columns.get(row.size()).type())));
      }
      rows.add(row);
    }
    return new Plan.Rows(columns, rows);
  }

  private long rows() {
    Plan count = grouped(List.of(), List.of(AggregateCall.COUNT_ROWS));
    return facts.queries().rows(count).get(0).get(0).value() instanceof Long rows ? rows : 0;
  }

  /**
   * A column's value on each day, from the fact. Reading stops as soon as there are more (day,
   * value) pairs than days.
   */
  private Optional<DailyValues> ofRows(Expr column) {
    return byDay(grouped(List.of(day, column), List.of()), days.getCardinality());
  }

  /**
   * A column's value on each day, from the joined calendar table that holds the time. That also has
   * the days without facts.
   */
  private Optional<DailyValues> ofTimeTable(Expr column) {
    StarJoin star = fact.star();
    int link = star.linkOf(day.references().nextSetBit(0));
    if (link < 0
        || !Plans.read(List.of(day, column)).stream().allMatch(at -> star.linkOf(at) == link)) {
      return Optional.empty();
    }
    List<Expr> values =
        Plans.map(List.of(day, column), each -> Plans.shift(each, -star.start(link)));
    return byDay(Plans.project(star.links().get(link).table(), values), MAX_CALENDAR_DAYS);
  }

  /**
   * Reads rows of a day and a value. Empty if a day comes twice, or there are more than {@code
   * mostDays}.
   */
  private Optional<DailyValues> byDay(Plan rows, int mostDays) {
    Plan dated = new Plan.Filter(rows, new Expr.Not(new Expr.IsNull(Plans.columns(rows).get(0))));
    NavigableMap<Integer, Expr.Literal> values = new TreeMap<>();
    for (List<Expr.Literal> row : facts.queries().rows(new Plan.Limit(dated, 0, mostDays + 1L))) {
      if (row.get(0).value() instanceof LocalDate date
          && values.put(Days.number(date), row.get(1)) != null) {
        return Optional.empty();
      }
    }
    return values.size() > mostDays ? Optional.empty() : Optional.of(new DailyValues(values));
  }

  private Plan grouped(List<Expr> keys, List<AggregateCall> calls) {
    return facts.answer(AggregateRequest.of(fact, keys, calls, hints));
  }
}
