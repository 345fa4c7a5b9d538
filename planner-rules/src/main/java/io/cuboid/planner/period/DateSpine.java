package io.cuboid.planner.period;

import com.google.common.base.Suppliers;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * A date spine: every day from which a time metric could reach one of a fact's days, with the
 * values of expressions on each. {@link TimeAxis} describes the columns that the expressions read.
 */
public final class DateSpine {
  private static final int LAST_YEAR = 9999;

  /** A filter that accepts a day of this year is taken to have no upper bound. */
  private static final int FAR_YEAR = 3000;

  private final FactDays factDays;
  private final TimeAxis axis;
  private final PlanningQueries queries;
  private final RoaringBitmap days = new RoaringBitmap();
  private final RoaringBitmap farDays;

  /** The day of each row of {@code columns}: {@code days} and {@code farDays}, in order. */
  private final int[] rows;

  private final Map<Integer, Vector> columns = new HashMap<>();
  private final Map<TimeStep.Unit, Periods> units = new HashMap<>();
  private final Supplier<Periods> isoYears = Suppliers.memoize(() -> Periods.ofIsoYears(days));

  /**
   * Builds the spine, reading the tables joined on the day that {@code expressions} need.
   *
   * @param yearsSpanned the most years by which the metric moves a day
   */
  public DateSpine(FactDays factDays, TimeAxis axis, int yearsSpanned, List<Expr> expressions) {
    this.factDays = factDays;
    this.axis = axis;
    queries = factDays.facts().queries();
    factDays.days().stream()
        .map(day -> Days.date(day).getYear())
        .distinct()
        .flatMap(year -> IntStream.rangeClosed(year - yearsSpanned - 1, year + yearsSpanned + 1))
        .filter(year -> year >= 1 && year <= LAST_YEAR)
        .distinct()
        .forEach(year -> days.or(Days.ofYear(year)));
    farDays =
        Days.ofYear(
            days.isEmpty() ? FAR_YEAR : Math.max(FAR_YEAR, Days.date(days.last()).getYear()));
    rows = RoaringBitmap.or(days, farDays).toArray();
    add(Type.DATE, Days::date);
    for (Map.Entry<Expr, Periods> column : axis.fromData()) {
      add(
          column.getKey().type(),
          day -> column.getValue().valueOn(day).map(Expr.Literal::value).orElse(null));
    }
    join(Plans.read(expressions));
  }

  RoaringBitmap days() {
    return days;
  }

  RoaringBitmap farDays() {
    return farDays;
  }

  RoaringBitmap daysWithRows() {
    return factDays.days();
  }

  /** The days in {@code among} that pass all of the conditions. */
  RoaringBitmap passing(List<Expr> conditions, RoaringBitmap among) {
    return conditions.isEmpty()
        ? among
        : split(List.of(Expr.allOf(conditions)), among)
            .getOrDefault(List.of(Expr.Literal.TRUE), new RoaringBitmap());
  }

  /** Groups days by the values of {@code keys}, in order of first occurrence. */
  Map<List<Expr.Literal>, RoaringBitmap> split(List<Expr> keys, RoaringBitmap among) {
    if (keys.isEmpty()) {
      return among.isEmpty() ? Map.of() : Map.of(List.of(), among);
    }
    int[] chosen = among.toArray();
    List<Vector> values = keys.stream().map(key -> evaluate(key, chosen)).toList();
    Map<List<Expr.Literal>, RoaringBitmap> groups = new LinkedHashMap<>();
    RoaringBitmap group = new RoaringBitmap();
    for (int row = 0; row < chosen.length; row++) {
      if (row == 0 || changes(values, row)) {
        group =
            groups.computeIfAbsent(PlanningQueries.row(values, row), key -> new RoaringBitmap());
      }
      group.add(chosen[row]);
    }
    return groups;
  }

  private static boolean changes(List<Vector> values, int row) {
    for (Vector value : values) {
      if (!Objects.equals(value.get(row), value.get(row - 1))) {
        return true;
      }
    }
    return false;
  }

  Periods periods(TimeStep.Unit unit) {
    return units.computeIfAbsent(
        unit,
        unused ->
            unit instanceof TimeStep.CalendarUnit standard
                ? Periods.of(standard.grain(), days)
                : periods(((TimeStep.CustomPeriod) unit).dimension()));
  }

  Periods isoYears() {
    return isoYears.get();
  }

  /** The runs of days over which a value stays the same and is not NULL. */
  public Periods periods(Expr value) {
    if (value instanceof Expr.ColumnRef column
        && column.index() >= 1
        && column.index() <= axis.fromData().size()) {
      return axis.fromData().get(column.index() - 1).getValue();
    }
    NavigableMap<Integer, Expr.Literal> values = new TreeMap<>();
    split(List.of(value), days)
        .forEach(
            (key, its) -> {
              if (key.get(0).value() != null) {
                its.stream().forEach(day -> values.put(day, key.get(0)));
              }
            });
    return new DailyValues(values).periods(false);
  }

  private Vector evaluate(Expr value, int[] chosen) {
    int[] positions = Arrays.stream(chosen).map(day -> Arrays.binarySearch(rows, day)).toArray();
    BitSet read = value.references();
    List<Vector> inputs =
        read.stream().mapToObj(at -> column(at).select(positions, positions.length)).toList();
    return queries
        .binder()
        .evaluator()
        .compile(value.renumber(at -> read.get(0, at).cardinality()))
        .evaluate(new Batch(inputs, chosen.length));
  }

  private Vector column(int index) {
    return Objects.requireNonNull(columns.get(index));
  }

  private void add(Type type, IntFunction<@Nullable Object> valueOn) {
    columns.put(columns.size(), vector(type, valueOn));
  }

  private Vector vector(Type type, IntFunction<@Nullable Object> valueOn) {
    VectorBuilder column = new VectorBuilder(type, rows.length);
    Arrays.stream(rows).forEach(day -> column.append(valueOn.apply(day)));
    return column.build();
  }

  /**
   * Fills the columns in {@code read} that belong to joined tables, by joining those tables to the
   * days.
   */
  private void join(BitSet read) {
    int own = columns.size();
    List<Integer> wanted = read.stream().filter(column -> column >= own).boxed().toList();
    if (wanted.isEmpty()) {
      return;
    }
    List<Integer> layout = new ArrayList<>(IntStream.range(0, own).boxed().toList());
    List<Expr> filters = new ArrayList<>();
    Plan joined = ownColumns();
    for (int link : linksOf(read)) {
      Plan table = axis.link(link).table();
      IntStream.range(axis.start(link), axis.start(link + 1)).forEach(layout::add);
      layout.add(axis.marker(link));
      List<Expr> on = new ArrayList<>();
      for (Expr condition : axis.link(link).conditions()) {
        (axis.filtersIn(link).contains(condition) ? filters : on)
            .add(axis.overSpine(condition).renumber(layout::indexOf));
      }
      Plan marked =
          Plans.project(table, Plans.concat(Plans.columns(table), List.of(Expr.Literal.TRUE)));
      joined = Plans.join(Plan.Join.Kind.LEFT, joined, marked, on);
    }
    List<Expr> all = Plans.columns(joined);
    List<Expr> values = wanted.stream().map(column -> all.get(layout.indexOf(column))).toList();
    List<Expr> keys = Plans.concat(List.of(TimeAxis.DAY, Expr.allOf(filters)), values);
    Map<Integer, List<Expr.Literal>> byDay =
        oneForEachDay(queries.rows(Plans.aggregate(joined, keys, List.of())));
    for (int at = 0; at < wanted.size(); at++) {
      int position = 2 + at;
      columns.put(
          wanted.get(at),
          vector(
              values.get(at).type(),
              day -> Objects.requireNonNull(byDay.get(day)).get(position).value()));
    }
  }

  /** The links whose columns are read, and those through which they are joined, in order. */
  private List<Integer> linksOf(BitSet columns) {
    BitSet read = (BitSet) columns.clone();
    List<Integer> links = new ArrayList<>();
    for (int link = axis.links() - 1; link >= 0; link--) {
      if (read.get(axis.marker(link))
          || !read.get(axis.start(link), axis.start(link + 1)).isEmpty()) {
        links.add(0, link);
        read.or(Plans.read(Plans.map(axis.link(link).conditions(), axis::overSpine)));
      }
    }
    return links;
  }

  private Plan ownColumns() {
    List<Vector> own = IntStream.range(0, columns.size()).mapToObj(this::column).toList();
    return new Plan.Rows(
        own.stream().map(column -> new Column("calendar", column.type())).toList(),
        IntStream.range(0, rows.length)
            .mapToObj(row -> List.<Expr>copyOf(PlanningQueries.row(own, row)))
            .toList());
  }

  /**
   * Keeps one row for each day. Column 0 is the day. Column 1 says whether the row passes the
   * joins' filters, and such a row wins.
   */
  private static Map<Integer, List<Expr.Literal>> oneForEachDay(List<List<Expr.Literal>> rows) {
    Map<Integer, List<Expr.Literal>> byDay = new HashMap<>();
    for (List<Expr.Literal> row : rows) {
      byDay.merge(
          Days.number((LocalDate) Objects.requireNonNull(row.get(0).value())),
          row,
          (one, other) -> {
            if (one.get(1).equals(Expr.Literal.TRUE) && other.get(1).equals(Expr.Literal.TRUE)) {
              throw SqlState.MISUSED_MEASURE.error(
                  "A table that is joined on the time has several rows for one day; join on a unique key, or to a subquery that groups by the day");
            }
            return one.get(1).equals(Expr.Literal.TRUE) ? one : other;
          });
    }
    return byDay;
  }
}
