package io.cuboid.tck.metrics;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.metrics.Metric.Named;
import io.cuboid.tck.random.Dice;
import io.cuboid.tck.random.Trial;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random metrics on random cubes give what {@link NaiveEvaluator} makes of their definitions, with
 * rollups and without, and their rows add up.
 */
class RandomMetricsTest {
  /** Each run of so many seeds has its own data, cube, rollups and policy. */
  private static final int SEEDS_PER_DATABASE = 100;

  private static final String PASSWORD = "a long password";
  private static final int PREVIEW_ROWS = 7;

  @TempDir Path databases;
  private final List<String> failures = new ArrayList<>();
  private final Map<String, Integer> counts = new TreeMap<>();

  @Test
  void agreeWithTheirDefinitions() throws IOException, SQLException {
    Map<Long, List<Long>> runs =
        Trial.seeds(2 * SEEDS_PER_DATABASE)
            .boxed()
            .collect(groupingBy(seed -> seed / SEEDS_PER_DATABASE, TreeMap::new, toList()));
    Path report = Path.of("target", "random-metrics-" + Long.getLong("seed", 0) + ".txt");
    for (Map.Entry<Long, List<Long>> run : runs.entrySet()) {
      run(new Dice(~run.getKey()), run.getKey() % 4 == 1, run.getValue());
      failures.sort(Comparator.comparingInt(String::length));
      Files.writeString(
          report, counts + ", failed=" + failures.size() + "\n\n" + String.join("\n\n", failures));
    }
    assertThat(failures.stream().limit(5)).as("%s; all are in %s", counts, report).isEmpty();
    // A generator gone wrong would pass by comparing nothing.
    int asked = counts.get("asked");
    assertThat(counts.getOrDefault("with numbers", 0))
        .as("%s", counts)
        .isGreaterThanOrEqualTo(asked / 2);
    assertThat(counts.getOrDefault("sampled, from rollups", 0))
        .as("%s", counts)
        .isGreaterThanOrEqualTo(asked / 50);
    assertThat(counts.getOrDefault("added up", 0))
        .as("%s", counts)
        .isGreaterThanOrEqualTo(asked / 20);
  }

  private void run(Dice dice, boolean underPolicy, List<Long> seeds)
      throws IOException, SQLException {
    Ledger ledger = new Ledger(dice);
    List<Named> metrics = new ArrayList<>();
    while (metrics.size() < 10) {
      metrics.add(
          new Named(
              "m" + metrics.size(),
              new Questions(ledger, dice).metric(dice.between(1, 2), metrics)));
    }
    List<String> setUp = new ArrayList<>(ledger.tables());
    setUp.add(ledger.cube(metrics));
    setUp.add(
        "CREATE ROLLUP daily ON trade GROUP BY GROUPING SETS ((day, region, city), (day, region, city, %s))"
            .formatted(
                dice.oneOf("channel", "sku", "holiday, fiscal_year, retail_period, channel")));
    setUp.add(
        "CREATE ROLLUP coarse ON trade GROUP BY region, city, "
            + dice.oneOf(
                "DATE_TRUNC('month', day)",
                "DATE_TRUNC('week', day)",
                "fiscal_year, retail_period"));
    Map<Ledger.Fact, List<Row>> visible = new HashMap<>(ledger.rows);
    String user = "";
    // Hidden rows would leave it open where the orders' own fiscal years start.
    if (underPolicy && !ledger.ownFiscalYear) {
      user = "reader";
      setUp.add("CREATE USER admin PASSWORD '" + PASSWORD + "' ADMIN");
      setUp.add("CREATE USER reader PASSWORD '" + PASSWORD + "'");
      setUp.add("GRANT SELECT ON trade TO reader");
      setUp.add("CREATE POLICY cities ON trade TO reader USING (city IS DISTINCT FROM 'Bergen')");
      visible.replaceAll(
          (fact, rows) -> rows.stream().filter(row -> !"Bergen".equals(row.get("city"))).toList());
    }
    Files.writeString(Path.of("target", "random-metrics.sql"), String.join(";\n", setUp) + ";\n");
    String url = "jdbc:cuboid:" + Files.createTempDirectory(databases, "db");
    try (Connection owner = DriverManager.getConnection(url);
        Statement statement = owner.createStatement()) {
      for (String sql : setUp) {
        statement.execute(sql);
      }
      try (Connection reader = DriverManager.getConnection(url, user, PASSWORD)) {
        for (long seed : seeds) {
          Question question = new Questions(ledger, new Dice(seed)).question(metrics);
          check(reader, ledger, visible, question)
              .forEach(
                  problem ->
                      failures.add(
                          "seed %s: %s%s\n%s"
                              .formatted(seed, question.sql(), definitions(question), problem)));
          count("asked");
          if (seed % 10 == 0) {
            count(readsRollup(reader, question) ? "sampled, from rollups" : "sampled, from facts");
          }
        }
      }
    }
  }

  private List<String> check(
      Connection connection,
      Ledger ledger,
      Map<Ledger.Fact, List<Row>> visible,
      Question question) {
    List<String> expected;
    try {
      expected = lines(new NaiveEvaluator(visible, ledger.join, question).answer());
    } catch (NaiveEvaluator.Refused refused) {
      expected = List.of("error 42809");
    }
    List<String> problems = new ArrayList<>();
    String sql = question.sql();
    for (String spelling : List.of(sql, sql.replaceFirst("SELECT ", "SELECT /*+ no_rollup */ "))) {
      try {
        count("queries");
        List<List<Object>> rows = rows(connection, spelling);
        problems.addAll(differences(expected, lines(rows)));
        if (spelling.equals(sql) && problems.isEmpty()) {
          counts.merge(
              "with numbers",
              rows.stream().anyMatch(row -> row.get(row.size() - 1) != null) ? 1 : 0,
              Integer::sum);
          problems.addAll(
              question.asTable()
                  ? preview(connection, sql, expected)
                  : sums(connection, ledger, question, rows));
        }
      } catch (SQLException e) {
        if (!expected.equals(List.of("error " + e.getSQLState()))) {
          problems.add(e.getSQLState() + " " + e.getMessage());
        }
      }
    }
    return problems.stream().limit(1).toList();
  }

  private static List<String> preview(Connection connection, String sql, List<String> all)
      throws SQLException {
    List<String> some =
        lines(rows(connection, sql + " ORDER BY city, day DESC LIMIT " + PREVIEW_ROWS));
    return some.size() == PREVIEW_ROWS && all.containsAll(some)
        ? List.of()
        : List.of("a preview gave " + some);
  }

  /** The rows of each grouping set, and the figure without grouping, must all make one total. */
  private List<String> sums(
      Connection connection, Ledger ledger, Question question, List<List<Object>> rows)
      throws SQLException {
    Metric first = question.metrics().get(0);
    boolean byTime = question.keys().stream().anyMatch(Attribute::isTime);
    boolean addsUp =
        first
            .walk()
            .allMatch(
                each ->
                    each instanceof Metric.Measure measure
                        ? measure.addsUp()
                        : each instanceof Named
                            || each instanceof Metric.Ago
                            || each instanceof Metric.Filtered
                            || (each instanceof Metric.OfTime && !byTime));
    boolean hasPeriod =
        question.filters().stream()
            .anyMatch(
                filter ->
                    filter.kind == Attribute.Kind.CLOSED || filter.kind == Attribute.Kind.PERIOD);
    boolean hidesGroups = ledger.join.equals("JOIN") || ledger.join.equals("LEFT JOIN");
    if (!addsUp
        || hidesGroups
        || question.keys().isEmpty()
        || (!hasPeriod && question.sets().size() == 1)) {
      return List.of();
    }
    int at = question.keys().size();
    Map<Object, Double> totals = new HashMap<>();
    question.sets().forEach(set -> totals.put((double) question.grouping(set), 0.0));
    rows.forEach(row -> totals.merge(row.get(at), number(row.get(at + 1)), Double::sum));
    if (hasPeriod) {
      Question figure =
          new Question(List.of(), List.of(List.of()), question.filters(), List.of(first), false);
      totals.put("ungrouped", number(rows(connection, figure.sql()).get(0).get(1)));
    }
    count("added up");
    return totals.values().stream().distinct().count() == 1
        ? List.of()
        : List.of("the totals differ: " + totals);
  }

  private static double number(Object value) {
    return value == null ? 0 : (Double) value;
  }

  private static List<String> differences(List<String> expected, List<String> actual) {
    if (expected.equals(actual)) {
      return List.of();
    }
    return List.of(
        "%s rows for %s; missing %s; unexpected %s"
            .formatted(
                actual.size(),
                expected.size(),
                expected.stream().filter(line -> !actual.contains(line)).limit(4).toList(),
                actual.stream().filter(line -> !expected.contains(line)).limit(4).toList()));
  }

  private static String definitions(Question question) {
    return question.metrics().stream()
        .flatMap(Metric::walk)
        .filter(Named.class::isInstance)
        .distinct()
        .map(named -> "\n  " + named.sql() + " = " + named.inputs().get(0).sql())
        .collect(joining());
  }

  private static List<String> lines(List<List<Object>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(RandomMetricsTest::text).collect(joining(" | ")))
        .sorted()
        .toList();
  }

  /** Numbers to 7 digits. The nudge keeps a value that ends in 5 from rounding either way. */
  private static String text(Object value) {
    return value instanceof Number number
        ? new BigDecimal(number.doubleValue() * (1 + 1.234e-11), new MathContext(7))
            .stripTrailingZeros()
            .toPlainString()
        : String.valueOf(value);
  }

  private static List<List<Object>> rows(Connection connection, String sql) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(
              result.getObject(column) instanceof Number number
                  ? (Object) number.doubleValue()
                  : result.getString(column));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static boolean readsRollup(Connection connection, Question question) {
    try {
      return !rows(connection, "EXPLAIN " + question.sql())
          .toString()
          .matches("(?s).*Scan main.(lines|stock).*");
    } catch (SQLException refused) {
      return false;
    }
  }

  private void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }
}
