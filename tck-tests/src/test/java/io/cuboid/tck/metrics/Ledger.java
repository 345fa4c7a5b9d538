package io.cuboid.tck.metrics;

import static java.util.stream.Collectors.joining;

import io.cuboid.tck.metrics.Metric.Measure;
import io.cuboid.tck.random.Dice;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Seeded, sparse tables of sales and stock, as SQL and as rows, and the facts of a cube on them.
 */
final class Ledger {
  static final LocalDate FIRST = LocalDate.of(2023, 1, 1);
  static final List<String> CITIES = Arrays.asList("Oslo", "Bergen", "Rome", "Bari", "Lima", null);
  static final List<String> REGIONS =
      Arrays.asList("north", "north", "south", "south", "west", null);
  static final List<String> CHANNELS = Arrays.asList("web", "shop", "phone", null);
  static final List<String> SKUS = Arrays.asList("a", "b", "c", null);

  /** A 4-4-5 calendar whose years start on a Sunday, and whose every fifth has a 53rd week. */
  static final Unit RETAIL_PERIOD = new Unit("retail_period", 0, Ledger::retailPeriod);

  /** Its dimensions are those that it can be grouped by. */
  record Fact(String name, List<String> dimensions) {}

  static final Fact SALES =
      new Fact(
          "sales",
          List.of("day", "region", "city", "channel", "fiscal_year", "retail_period", "holiday"));
  static final Fact STOCK =
      new Fact("stock", List.of("day", "region", "city", "sku", "fiscal_year", "retail_period"));

  static final List<Measure> MEASURES =
      List.of(
          new Measure("revenue", SALES, "SUM(l.amount)", true, rows -> sum(rows, "amount")),
          new Measure("line_count", SALES, "COUNT(*)", true, rows -> (double) rows.size()),
          new Measure(
              "buyers", SALES, "COUNT(DISTINCT o.buyer)", false, rows -> distinct(rows, "buyer")),
          new Measure(
              "items", SALES, "COUNT(DISTINCT l.item)", false, rows -> distinct(rows, "item")),
          new Measure(
              "freight",
              SALES,
              "SUM(o.freight) PER o",
              false,
              rows -> sum(orders(rows), "freight")),
          new Measure("order_count", SALES, "COUNT(*) PER o", false, rows -> distinct(rows, "id")),
          new Measure(
              "line_freight", SALES, "SUM(o.freight) PER l", true, rows -> sum(rows, "freight")),
          new Measure(
              "mean",
              SALES,
              "AVG(l.amount)",
              false,
              rows -> of(rows, "amount", all -> all.average().orElseThrow())),
          new Measure(
              "largest",
              SALES,
              "MAX(l.amount)",
              false,
              rows -> of(rows, "amount", all -> all.max().orElseThrow())),
          new Measure(
              "middle",
              SALES,
              "MEDIAN(l.amount)",
              false,
              rows -> of(rows, "amount", Ledger::median)),
          new Measure("units", STOCK, "SUM(units)", true, rows -> sum(rows, "units")),
          new Measure("skus", STOCK, "COUNT(DISTINCT sku)", false, rows -> distinct(rows, "sku")));

  final Map<Fact, List<Row>> rows = Map.of(SALES, new ArrayList<>(), STOCK, new ArrayList<>());
  final Unit fiscalYear;

  /** How the stock's groups meet those of the sales. */
  final String join;

  /** Whether the fiscal year is the orders' own column, which only their rows tell. */
  final boolean ownFiscalYear;

  private final Dice dice;
  private final int lead;
  private final int span;
  private final boolean needsCalendar;
  private final boolean wandering;
  private final List<List<Object>> orders = new ArrayList<>();
  private final List<List<Object>> lines = new ArrayList<>();
  private final List<List<Object>> stock = new ArrayList<>();

  Ledger(Dice dice) {
    this.dice = dice;
    lead = dice.between(1, 11);
    span = dice.between(400, 800);
    needsCalendar = dice.percent(50);
    wandering = dice.percent(30);
    join = dice.oneOf("FULL JOIN", ",", ",", "LEFT JOIN", "JOIN");
    ownFiscalYear = dice.percent(25);
    // An order on either side of a year's end leaves no doubt where the years start.
    LocalDate newYear = FIRST.plusYears(1).minusMonths(lead);
    Stream.of(FIRST, newYear.minusDays(1), newYear, FIRST.plusDays(span)).forEach(this::order);
    for (int left = dice.pick(List.of(25, 60, 200)); left > 0; left--) {
      order(dice.percent(2) ? null : day());
    }
    for (int left = dice.between(8, 30); left > 0; left--) {
      LocalDate day = day();
      dice.some(1, 6, () -> day).forEach(this::count);
    }
    List<LocalDate> ends = List.of(FIRST, FIRST.plusDays(span));
    fiscalYear =
        new Unit(
            "fiscal_year",
            12,
            day ->
                ownFiscalYear && (year(day) < year(ends.get(0)) || year(day) > year(ends.get(1)))
                    ? null
                    : year(day));
  }

  /** Often at the end or the start of a month, where periods go wrong. */
  private LocalDate day() {
    LocalDate day = FIRST.plusDays(dice.below(span - 31));
    return dice.percent(35) ? day.plusMonths(1).withDayOfMonth(1).minusDays(dice.below(4)) : day;
  }

  private int year(LocalDate day) {
    return day.plusMonths(lead).getYear();
  }

  private void order(LocalDate day) {
    Map<String, Object> order = place();
    order.put("id", orders.size());
    order.put("buyer", dice.percent(10) ? null : "b" + dice.below(12));
    order.put("freight", dice.percent(10) ? null : dice.between(1, 9));
    order.put("fy", day == null ? null : year(day));
    orders.add(values(day, order, "id", "region", "city", "buyer", "freight", "fy"));
    for (int left = dice.between(1, 3); left > 0; left--) {
      Map<String, Object> line = new HashMap<>(order);
      line.put("channel", dice.pick(CHANNELS));
      line.put("item", dice.percent(10) ? null : dice.between(-3, 20));
      line.put("amount", dice.percent(5) ? null : dice.between(-5, 99));
      lines.add(Stream.of("id", "channel", "item", "amount").map(line::get).toList());
      if (day != null || !needsCalendar) {
        rows.get(SALES).add(new Row(day, line));
      }
    }
  }

  private void count(LocalDate day) {
    Map<String, Object> count = place();
    count.put("sku", dice.pick(SKUS));
    count.put("units", dice.below(500));
    stock.add(
        values(
            day + " " + dice.between(10, 23) + ":30:00", count, "region", "city", "sku", "units"));
    rows.get(STOCK).add(new Row(day, count));
  }

  private Map<String, Object> place() {
    int city = dice.below(CITIES.size());
    Map<String, Object> place = new HashMap<>();
    place.put("city", CITIES.get(city));
    place.put("region", wandering && city == 0 ? dice.pick(REGIONS) : REGIONS.get(city));
    return place;
  }

  private static List<Object> values(Object day, Map<String, Object> row, String... columns) {
    return Stream.concat(Stream.of(day), Stream.of(columns).map(row::get)).toList();
  }

  static boolean isHoliday(LocalDate day) {
    return day.toEpochDay() % 23 == 0 || day.toEpochDay() % 37 == 0;
  }

  private static Object retailPeriod(LocalDate day) {
    long week = ChronoUnit.WEEKS.between(LocalDate.of(2014, 2, 2), day);
    int year = 2014;
    for (; week >= (year % 5 == 3 ? 53 : 52); year++) {
      week -= year % 5 == 3 ? 53 : 52;
    }
    return year * 100 + (int) Math.min(12, week / 13 * 3 + Math.min(2, week % 13 / 4) + 1);
  }

  List<String> tables() {
    List<List<Object>> calendar =
        Unit.DAYS.stream()
            .map(day -> List.of(day, retailPeriod(day), isHoliday(day), year(day)))
            .toList();
    return List.of(
        "CREATE TABLE calendar (day DATE, period INT, holiday BOOLEAN, fy INT)",
        insert("calendar", calendar),
        "CREATE TABLE orders (placed_on DATE, id INT, region VARCHAR, city VARCHAR, buyer VARCHAR, freight INT, fy INT)",
        insert("orders", orders),
        "CREATE TABLE lines (order_id INT, channel VARCHAR, item INT, amount INT)",
        insert("lines", lines),
        "CREATE TABLE stock (counted_at TIMESTAMP, region VARCHAR, city VARCHAR, sku VARCHAR, units INT)",
        insert("stock", stock));
  }

  String cube(List<Metric.Named> metrics) {
    return """
        CREATE CUBE trade AS
          FACT sales (FROM lines l JOIN orders o ON o.id = l.order_id %s calendar k ON k.day = o.placed_on
            DIMENSIONS (o.placed_on AS day, o.region, o.city, l.channel, %s AS fiscal_year,
                        k.period AS retail_period, k.holiday)
            MEASURES (%s))
          %s FACT stock (FROM stock DIMENSIONS (CAST(counted_at AS DATE) AS day, region, city, sku) MEASURES (%s))
          TIME day PERIODS (fiscal_year, retail_period) HIERARCHY geography (region, city)
          METRICS (%s)"""
        .formatted(
            needsCalendar ? "JOIN" : "LEFT JOIN",
            ownFiscalYear
                ? "o.fy"
                : lead % 3 == 0 ? "k.fy" : "YEAR(o.placed_on + INTERVAL %s MONTH)".formatted(lead),
            measures(SALES),
            join,
            measures(STOCK),
            metrics.stream()
                .map(each -> each.of().sql() + " AS " + each.sql())
                .collect(joining(",\n    ")));
  }

  private static String measures(Fact fact) {
    return MEASURES.stream()
        .filter(measure -> measure.fact().equals(fact))
        .map(measure -> measure.call() + " AS " + measure.sql())
        .collect(joining(", "));
  }

  private static String insert(String table, List<List<Object>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(Ledger::literal).collect(joining(", ", "(", ")")))
        .collect(joining(", ", "INSERT INTO " + table + " VALUES ", ""));
  }

  static String literal(Object value) {
    return value instanceof String || value instanceof LocalDate
        ? "'" + value + "'"
        : String.valueOf(value);
  }

  private static List<Row> orders(List<Row> lines) {
    Map<Object, Row> byId = new LinkedHashMap<>();
    lines.forEach(line -> byId.put(line.get("id"), line));
    return List.copyOf(byId.values());
  }

  private static Double sum(List<Row> rows, String column) {
    return of(rows, column, DoubleStream::sum);
  }

  private static Double distinct(List<Row> rows, String column) {
    return (double)
        rows.stream().map(row -> row.get(column)).filter(Objects::nonNull).distinct().count();
  }

  private static Double of(
      List<Row> rows, String column, Function<DoubleStream, Double> aggregate) {
    double[] values =
        rows.stream()
            .map(row -> (Integer) row.get(column))
            .filter(Objects::nonNull)
            .mapToDouble(value -> value)
            .toArray();
    return values.length == 0 ? null : aggregate.apply(Arrays.stream(values));
  }

  private static Double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }
}
