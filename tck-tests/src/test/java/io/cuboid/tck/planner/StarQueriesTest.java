package io.cuboid.tck.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.Oracle;
import io.cuboid.tck.Rows;
import io.cuboid.tck.database.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The rewrites that only a large fact sets off give DuckDB's answers. Some sales have no shop or an
 * unknown one, some shops come twice, and the calendar is far longer than the sales.
 */
class StarQueriesTest {
  @TempDir static Path folder;
  private static Connection cuboid;
  private static Oracle oracle;

  @BeforeAll
  static void load() throws SQLException {
    cuboid = DriverManager.getConnection("jdbc:cuboid:" + folder);
    oracle = new Oracle(cuboid);
    oracle.execute("CREATE TABLE digits (d INTEGER)");
    oracle.execute("INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
    oracle.execute(
        """
        CREATE TABLE numbers AS SELECT a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d AS n
        FROM digits a, digits b, digits c, digits d, digits e WHERE e.d < 4
        """);
    oracle.execute(
        """
        CREATE TABLE sales AS SELECT n AS id, NULLIF(n * 7 % 53, 0) AS shop, 9000 + n % 120 AS day_id,
          CAST(CASE WHEN n % 53 <> 3 THEN n % 1009 - 300 END * 0.01 AS DECIMAL(7,2)) AS price,
          n % 5 AS units, CASE WHEN n * 7 % 53 = 52 THEN 'none' ELSE '1' END AS code
        FROM numbers
        """);
    oracle.execute(
        """
        CREATE TABLE shops AS SELECT n % 50 AS id, 'Städte ' || CAST(NULLIF(n % 7, 0) AS VARCHAR) AS city
        FROM numbers WHERE n < 56
        """);
    oracle.execute(
        "CREATE TABLE calendar AS SELECT n AS id, n - n % 100 AS term FROM numbers WHERE n < 20000");
  }

  @AfterAll
  static void close() throws SQLException {
    oracle.close();
  }

  private static List<String> checkedPlan(String explain, String sql) throws SQLException {
    assertThat(oracle.difference(sql, Rows.of(oracle.duckDb(), sql))).isEmpty();
    return Sql.rows(cuboid, explain + " " + sql).stream().map(String::strip).toList();
  }

  private static long aggregations(String sql) throws SQLException {
    return checkedPlan("EXPLAIN", sql).stream()
        .filter(line -> line.startsWith("Aggregate"))
        .count();
  }

  private static long narrowedScans(String sql) throws SQLException {
    return checkedPlan("EXPLAIN ANALYZE", sql).stream()
        .filter(line -> line.contains("main.sales") && line.contains("narrowed to"))
        .count();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT city, count(*), count(price), sum(price), avg(price), min(price), max(code)"
            + " FROM sales s JOIN shops h ON shop = h.id GROUP BY city",
        "SELECT h.id, sum(price), count(price), avg(price) FROM sales JOIN shops h ON shop = h.id"
            + " GROUP BY 1",
        "SELECT city, units, sum((price - 1) * units / 2), count(*) FILTER (WHERE price > 0)"
            + " FROM sales JOIN shops h ON shop = h.id GROUP BY ROLLUP (city, units)",
        "SELECT DISTINCT city FROM sales JOIN shops h ON shop = h.id",
        "SELECT count(*), sum(price) FROM sales JOIN shops h ON shop + 1000 = h.id",
        "SELECT city, term, sum(units) FROM sales JOIN shops h ON shop = h.id"
            + " JOIN calendar c ON day_id = c.id GROUP BY 1, 2",
        "SELECT city, count(*) FROM sales JOIN shops h ON shop IS NOT DISTINCT FROM NULLIF(h.id, 0)"
            + " GROUP BY 1"
      })
  void aFactIsGroupedBeforeItsDimensionsAreJoined(String sql) throws SQLException {
    assertThat(aggregations(sql)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        // Only the sales of an unknown shop have a code that is no number.
        "SELECT city, sum(CAST(code AS INTEGER)) FROM sales JOIN shops h ON shop = h.id GROUP BY 1",
        "SELECT city, sum(units * h.id) FROM sales JOIN shops h ON shop = h.id GROUP BY 1",
        "SELECT city, count(DISTINCT units) FROM sales JOIN shops h ON shop = h.id GROUP BY 1",
        "SELECT city, sum(price) FROM sales JOIN shops h ON shop = h.id WHERE h.id = 7 GROUP BY 1",
        "SELECT term, sum(price) FROM sales s JOIN calendar c ON s.id = c.id GROUP BY 1"
      })
  void unlessThatCouldFailOrWouldNotPay(String sql) throws SQLException {
    assertThat(aggregations(sql)).isEqualTo(1);
  }

  @Test
  void mostSalesAreStreamedThoughTheirTermIsOneOfMany() throws SQLException {
    String sql =
        "SELECT s.id, n FROM sales s JOIN calendar c ON day_id = c.id JOIN numbers ON s.id = n"
            + " WHERE term = 9000 AND n % 3 > 0";
    assertThat(firstScan(checkedPlan("EXPLAIN", sql))).startsWith("Scan main.sales");
  }

  @Test
  void aPlanDoesNotGiveAwayTheBoundsOfHiddenRows(@TempDir Path other) throws SQLException {
    Sql.inProcess(
        other,
        "CREATE TABLE pay AS SELECT * FROM (VALUES (1, 10), (2, 20), (3, 30), (4, 900)) t (id, amount)",
        "CREATE TABLE pair AS SELECT * FROM (VALUES (1), (2)) t (id)",
        "CREATE USER admin PASSWORD 'admin word' ADMIN",
        "CREATE USER reader PASSWORD 'reader word'",
        "GRANT SELECT ON pay TO reader",
        "GRANT SELECT ON pair TO reader",
        "CREATE POLICY few ON pay TO reader USING (id <> 4)");
    String sql = "EXPLAIN SELECT 1 FROM pay JOIN pair USING (id) WHERE amount > ";
    for (String user : List.of("admin", "reader")) {
      try (Connection connection =
          DriverManager.getConnection("jdbc:cuboid:" + other, user, user + " word")) {
        String below = firstScan(Sql.rows(connection, sql + 0)).substring(0, 13);
        String above = firstScan(Sql.rows(connection, sql + 1000)).substring(0, 13);
        assertThat(below.equals(above)).as(user).isEqualTo(user.equals("reader"));
      }
    }
  }

  private static String firstScan(List<String> plan) {
    return plan.stream()
        .map(String::strip)
        .filter(line -> line.startsWith("Scan"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void theDaysOfSeparateLoadsAddUp() throws SQLException {
    oracle.execute("CREATE TABLE stock (day_id INTEGER)");
    for (int first = 0; first < 40; first += 10) {
      oracle.execute("INSERT INTO stock SELECT n % 10 + " + first + " FROM numbers");
    }
    String sql = "SELECT count(*) FROM stock JOIN digits ON day_id = d * 4";
    assertThat(checkedPlan("EXPLAIN ANALYZE", sql))
        .anyMatch(line -> line.contains("narrowed to 10 join keys"));
  }

  @Test
  void manyKeysFilterAScanIfTheyMissMostOfItsRange() throws SQLException {
    oracle.execute("CREATE TABLE weekly AS SELECT n % 100 * 7 AS day_id FROM numbers");
    String sql =
        "SELECT max(day_id + c.id) FROM weekly JOIN calendar c ON day_id = c.id WHERE term";
    assertThat(checkedPlan("EXPLAIN ANALYZE", sql + " = 100"))
        .anyMatch(line -> line.contains("main.weekly") && line.contains("narrowed to 100 join"));
    assertThat(checkedPlan("EXPLAIN ANALYZE", sql + " < 700"))
        .noneMatch(line -> line.contains("narrowed"));
  }

  @Test
  void anExpressionSeesAnOuterJoinsMatchesAndItsNulls() throws SQLException {
    String sql =
        "SELECT s.id, coalesce(city, 'none') FROM sales s LEFT JOIN shops h ON shop = h.id"
            + " WHERE coalesce(h.id, 0) < 3";
    assertThat(checkedPlan("EXPLAIN", sql)).anyMatch(line -> line.startsWith("Hash join LEFT"));
  }

  @Test
  void aJoinsKeysReachEveryBranchOfAUnion() throws SQLException {
    String union = "(SELECT shop, price FROM sales UNION ALL SELECT units, -price FROM sales)";
    String shop = " u JOIN shops h ON shop = h.id WHERE city = 'Städte 3' AND h.id + 0 < 5";
    assertThat(narrowedScans("SELECT shop, price FROM " + union + shop)).isEqualTo(2);
    String totals = "(SELECT shop, sum(price) AS total FROM " + union + " b GROUP BY 1)";
    assertThat(narrowedScans("SELECT shop, total FROM " + totals + shop)).isZero();
  }

  @Test
  void aJoinsKeysPassAWindowOnlyByItsPartition() throws SQLException {
    String sql =
        "SELECT u.id, total FROM (SELECT id, shop, sum(price) OVER (PARTITION BY %s) AS total"
            + " FROM sales) u JOIN shops h ON shop = h.id WHERE city = 'Städte 3'";
    assertThat(narrowedScans(sql.formatted("shop"))).isEqualTo(1);
    assertThat(narrowedScans(sql.formatted("units"))).isZero();
  }

  @Test
  void aJoinsKeysReachWhatTheirColumnIsJoinedTo() throws SQLException {
    String sql =
        "SELECT u.id FROM (SELECT id, shop FROM sales a WHERE %s EXISTS (SELECT 1 FROM sales b"
            + " WHERE b.shop = a.shop AND b.price > a.price AND b.id < 100)) u"
            + " JOIN shops h ON shop = h.id WHERE city = 'Städte 3'";
    assertThat(narrowedScans(sql.formatted(""))).isEqualTo(2);
    assertThat(narrowedScans(sql.formatted("NOT"))).isEqualTo(1);
  }
}
