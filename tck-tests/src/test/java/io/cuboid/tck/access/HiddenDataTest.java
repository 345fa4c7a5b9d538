package io.cuboid.tck.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.cuboid.tck.jdbc.Served;
import io.cuboid.tck.server.postgres.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** By no path does a restricted user get a hidden row or value. */
class HiddenDataTest {
  /** A statement, and all that it gives. */
  private static final String ANSWERS =
      """
      SELECT sum(amount), count(*) FROM sales => 10 4
      SELECT * FROM sales WHERE amount > 3 => 2025-03-01 East Oslo 1 4
      SELECT * FROM sales s (a, b, c, d, e) WHERE e = 4 => 2025-03-01 East Oslo 1 4
      SELECT count(*) FROM sales WHERE region = 'West' OR TRUE => 4
      SELECT sum(amount) FROM sales /*+ no_pushdown no_rollup external */ => 10
      SELECT sum(amount) FROM all_sales => 10
      SELECT (SELECT max(amount) FROM sales), EXISTS (SELECT 1 FROM sales WHERE region = 'West') => 4 false
      SELECT v FROM (VALUES ('East'), ('West')) t (v) WHERE EXISTS (SELECT 1 FROM sales WHERE region = v) => East
      SELECT v, (SELECT sum(CAST(code AS INT)) FROM sales WHERE region = v) FROM (VALUES ('East'), ('West')) t (v) ORDER BY v => East 5; West null
      SELECT count(s.city) FROM (VALUES ('West')) t (v) LEFT JOIN sales s ON s.region = v => 0
      SELECT count(*) FROM sales WHERE CAST(code AS INT) = 1 => 3
      SELECT count(*) FROM sales WHERE CASE WHEN amount > 100 THEN CAST('x' AS INT) ELSE 1 END = 1 => 4
      SELECT count(*) FROM sales WHERE amount * 1000000 > 0 => 4
      SELECT count(*) FROM all_sales JOIN (VALUES (1)) t (v) ON CAST(code AS INT) = v => 3
      SELECT sum(n) FROM drops.visits => 10
      SELECT count(*) FROM drops.visits WHERE CAST(page AS INT) = 1 => 1
      SELECT MEASURE(revenue) FROM trade => 10
      SELECT MEASURE(revenue) FROM trade /*+ no_rollup */ => 10
      SELECT city, SUM(revenue) FROM trade GROUP BY ROLLUP (city) ORDER BY 1 => Bergen 3; Oslo 7; null 10
      SELECT region, MEASURE(everywhere), MEASURE(revenue IGNORING (region)) FROM trade GROUP BY 1 => East 10 10
      SELECT MEASURE(last_year) FROM trade WHERE YEAR(day) = 2026 => 4
      SELECT MEASURE(revenue) FROM trade WHERE CAST(code AS INT) = 1 => 7
      SELECT MEASURE(revenue) FROM trade JOIN (VALUES (1)) t (v) ON CAST(code AS INT) = v => 7
      SELECT MEASURE(revenue) FROM trade JOIN (VALUES (1), (5), (5)) t (v) ON code = CAST(v AS VARCHAR) WHERE CAST(code AS INT) > 0 => 7
      SELECT DISTINCT city FROM trade ORDER BY 1 => Bergen; Oslo
      SELECT * FROM trade WHERE day = DATE '2026-03-01' => 2026-03-01 East Oslo 1 3 2 3 4
      SELECT MEASURE(revenue) FROM over_sales => 10
      SELECT city, MEASURE(revenue) FROM over_sales GROUP BY 1 ORDER BY 1 => Bergen 3; Oslo 7
      SELECT group_id, city, revenue FROM trade_sums WHERE day IS NULL ORDER BY 3 => city Bergen 3; city Oslo 7;  null 10
      SELECT city, revenue FROM over_sales_sums ORDER BY 2 => Bergen 3; Oslo 7; null 10
      SELECT * FROM sales_sums ORDER BY 1 => East 10 0 region; null 10 1
      CALL olap('trade', '{group: ["region"], aggregate: [{field: "revenue"}]}') => East 10
      SELECT * FROM olap('sales', '{pivot: ["region"], aggregate: [{func: "sum", field: "amount"}]}') => 10
      CALL olap_values('trade', 'city', '{}') => Bergen; Oslo
      SELECT name FROM system.users => east
      SELECT column_name FROM system.restricted WHERE table_name = 'trade' ORDER BY 1 => buyer; spent
      SELECT column_name FROM system.cube_columns WHERE cube_name = 'trade' => day; region; city; code; revenue; n; everywhere; last_year
      SELECT dimension FROM system.hierarchies => city
      SELECT column_name FROM information_schema.columns WHERE table_name = 'sales' => day; region; city; code; amount
      SELECT column_name FROM information_schema.columns WHERE table_name = 'sales_sums' => region; amount; grouping__id; group_id
      SELECT count(*) FROM (SELECT 1 FROM system.tables UNION ALL SELECT 1 FROM system.columns UNION ALL SELECT 1 FROM system.rollups UNION ALL SELECT 1 FROM system.files UNION ALL SELECT 1 FROM system.audit UNION ALL SELECT 1 FROM system.policies UNION ALL SELECT 1 FROM information_schema.views) t => 0
      SHOW SCHEMAS => drops; files; information_schema; main; system
      """;

  /** A statement, and how its error starts or what its answer contains. */
  private static final String DISCREET =
      """
      SELECT cost FROM sales => 42501 Line 1, column 8: 'cost' is restricted; ask for it with CALL request_access
      SELECT 1 FROM sales s WHERE s.cost > 0 => 42501
      SELECT city FROM sales ORDER BY buyer => 42501
      SELECT cst FROM sales => 42703
      SELECT MEASURE(spent) FROM trade => 42501
      SELECT MEASURE(margin) FROM trade => built on a restricted column
      SELECT MEASURE(doubled) FROM trade => built on a restricted column
      SELECT MEASURE(of_other) FROM trade => built on a restricted column
      SELECT MEASURE(revenue FILTER (WHERE buyer = 'x')) FROM trade => 42501
      SELECT spent FROM trade_sums => 42501
      SELECT spent FROM sales_sums => 42501
      SELECT * FROM facts => 42501
      SELECT * FROM cret_plans => 42501
      SELECT * FROM ecret_source.visits => 42501
      SELECT * FROM files.visits => 42501
      SELECT * FROM "$changing".sales => 42P01
      SELECT * FROM files.ragged => 22
      SELECT * FROM read_csv('visits.csv') => 42501
      SELECT * FROM native('drops', 'SELECT 1') => 42501
      SELECT CAST(city AS INT) FROM sales => 22018
      SELECT MEASURE(revenue) FROM trade JOIN (VALUES (1), (1)) t (v) ON TRUE => 42809
      CALL olap('trade', '{group: ["buyer"]}') => 42
      CALL olap('sales', '{aggregate: [{func: "sum", field: "cost + 0"}]}') => 42
      CALL olap_values('facts', 'city', '{}') => 42501
      CALL suggest_rollups('trade') => 42501
      CALL approve_access(1) => 42501
      CALL request_access('facts', 'cost', 'please') => 42501
      EXPLAIN SELECT MEASURE(revenue) FROM trade => Row policy on main.trade: east_rows
      EXPLAIN SELECT * FROM facts => 42501
      DESCRIBE sales => amount
      DESCRIBE facts => 42501
      SHOW TABLES => trade_sums
      SHOW TABLES FROM ecret_source => 42704
      SHOW CREATE CUBE trade => 42501
      SHOW CREATE SOURCE drops => 42501
      SHOW CREATE POLICY west_rows ON trade => 42501
      SELECT * FROM information_schema.columns => files.ragged is left out
      SELECT * FROM system.cubes => trade
      SELECT * FROM system.grants => readers
      CHECK TABLE sales => 42501
      COPY sales TO 'out.csv' => 42501
      BACKUP TO 'copy' => 42501
      CREATE SOURCE mine TYPE csv OPTIONS (path '.') => 42501
      CREATE ROLLUP mine ON sales GROUP BY city => 42501
      REFRESH ROLLUP trade_sums => 42501
      CREATE VIEW mine AS SELECT * FROM facts => 42501
      CREATE OR REPLACE VIEW all_sales AS SELECT 1 => 42501
      CREATE TABLE visits (a INT) => 42501
      ALTER TABLE files.ragged SET OPTIONS (date_format 'dd/MM/yyyy') => 42501
      ALTER TABLE sales RENAME TO mine => 42501
      DROP TABLE sales CASCADE => 42501
      DELETE FROM sales => 42501
      INSERT INTO sales (amount) VALUES (1) => 42501
      GRANT SELECT ON facts TO east => 42501
      DROP POLICY east_rows ON sales => 42501
      ALTER USER boss PASSWORD 'mine' => 42501
      SET SESSION tenant = 'West' => 42501
      SET DATABASE time_zone = 'Asia/Tokyo' => 42501
      """;

  @TempDir static Path folder;
  private static Shop shop;
  private static Connection east;
  private static Served http;
  private static PostgresServer postgres;

  /** The same user, through each protocol. */
  private static final Map<String, Connection> CONNECTIONS = new LinkedHashMap<>();

  @BeforeAll
  static void open() throws IOException, SQLException {
    Shop.build(folder);
    shop = new Shop(folder);
    east = shop.as("east");
    http = Served.of(folder);
    postgres = new PostgresServer(folder);
    CONNECTIONS.put("in process", east);
    CONNECTIONS.put("Avatica", DriverManager.getConnection(http.url(), "east", "east word"));
    CONNECTIONS.put("PostgreSQL", postgres.connect("user=east", "password=east+word"));
    // Fills the cache with every row.
    assertThat(Shop.outcome(shop.boss, "SELECT sum(n) FROM drops.visits")).isEqualTo("80");
  }

  @AfterAll
  static void close() throws SQLException {
    for (Connection connection : CONNECTIONS.values()) {
      connection.close();
    }
    http.close();
    postgres.close();
    shop.close();
  }

  @TestFactory
  Stream<DynamicTest> answersHoldOnlyTheUsersRowsAndColumns() {
    return cases(ANSWERS, (outcome, expected) -> assertThat(outcome.strip()).isEqualTo(expected));
  }

  @TestFactory
  Stream<DynamicTest> errorsAndListingsQuoteNothingHidden() {
    return cases(
        DISCREET,
        (outcome, expected) ->
            assertThat(outcome).contains(expected).doesNotContain("secret", "77", "West"));
  }

  @Test
  void aRollupAnswersOnlyFromSetsThatThePolicyCanFilter() {
    assertThat(Shop.outcome(east, "EXPLAIN SELECT MEASURE(revenue) FROM trade"))
        .contains("trade_sums");
    assertThat(Shop.outcome(east, "EXPLAIN SELECT sum(amount) FROM sales")).contains("sales_sums");
    assertThat(Shop.outcome(east, "EXPLAIN SELECT city, MEASURE(revenue) FROM trade GROUP BY 1"))
        .doesNotContain("trade_sums");
  }

  @Test
  void explainAnalyzeAndVerifyCountOnlyTheAnswer() {
    assertThat(Shop.outcome(east, "EXPLAIN ANALYZE SELECT * FROM drops.visits"))
        .containsOnlyOnce(" ms")
        .contains("Total: 1 row");
    assertThat(Shop.outcome(east, "VERIFY SELECT city, MEASURE(revenue) FROM trade GROUP BY 1"))
        .matches("as planned 2 \\d+ true; no_pushdown 2 \\d+ true; no_rollup 2 \\d+ true");
  }

  @Test
  void jdbcMetadataListsOnlyWhatIsTheUsers() throws SQLException {
    for (Connection client : CONNECTIONS.values()) {
      assertListsOnlyWhatIsTheUsers(client);
    }
  }

  private static void assertListsOnlyWhatIsTheUsers(Connection client) throws SQLException {
    List<String> columns = new ArrayList<>();
    try (ResultSet listed = client.getMetaData().getColumns(null, "main", "%", "%")) {
      while (listed.next()) {
        columns.add(
            listed.getString("TABLE_NAME")
                + "."
                + listed.getString("COLUMN_NAME")
                + " "
                + listed.getString("REMARKS"));
      }
    }
    assertThat(columns).contains("trade.revenue Measure", "trade.everywhere Metric");
    assertThat(columns.toString())
        .doesNotContain("secret", "facts.", "cost", "buyer", "spent", "margin");
  }

  private static Stream<DynamicTest> cases(String table, BiConsumer<String, String> check) {
    return CONNECTIONS.keySet().stream()
        .flatMap(
            client ->
                table
                    .lines()
                    .map(line -> line.split(" => ", 2))
                    .map(
                        parts ->
                            dynamicTest(
                                client + ": " + parts[0],
                                () ->
                                    check.accept(
                                        Shop.outcome(CONNECTIONS.get(client), parts[0]),
                                        parts[1]))));
  }
}
