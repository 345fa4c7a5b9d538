package io.cuboid.tck.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** No expression of a reader fails on a row that a view or a fact leaves out. */
class FilteredRowsTest extends ShopTest {
  /** A name, and a view of the East's rows, whose codes are numbers. */
  private static final String VIEWS =
      """
      by_where AS SELECT city, code, amount FROM facts WHERE lower(region) || '' = 'east'
      by_join AS SELECT city, code, amount FROM facts JOIN wanted USING (region)
      by_comma AS SELECT city, code, amount FROM facts f, wanted w WHERE f.region || '' = w.region
      by_in AS SELECT city, code, amount FROM facts WHERE region IN (SELECT region FROM wanted)
      by_having AS SELECT city, code, CAST(sum(amount) AS INT) AS amount FROM facts GROUP BY 1, 2 HAVING sum(amount) < 99
      by_union AS SELECT * FROM by_join WHERE amount < 3 UNION ALL SELECT * FROM by_in WHERE amount >= 3
      by_view AS SELECT * FROM by_join ORDER BY city
      """;

  private static final String OF_VIEW =
      """
      SELECT sum(amount) FROM @ WHERE CAST(code AS INT) = 1 => 7
      SELECT sum(amount) FROM @ WHERE amount * 1000000 > 0 AND city LIKE '%' => 10
      SELECT sum(amount) FROM @ WHERE city LIKE 'secret%' AND CAST(code AS INT) = 1 => null
      SELECT sum(amount) FROM @ WHERE 'Oslo' LIKE city ESCAPE 'y' => 7
      SELECT sum(amount) FROM @ JOIN (VALUES (1)) t (v) ON CAST(code AS INT) = v => 7
      SELECT sum(amount) FROM (VALUES (1)) t (v) LEFT JOIN @ ON CAST(code AS INT) = 1 => 7
      SELECT sum(amount) FROM (SELECT CAST(code AS INT) AS n, amount FROM @) t WHERE n = 1 => 7
      SELECT code, sum(amount) FROM @ GROUP BY code HAVING CAST(code AS INT) = 1 => 1 7
      SELECT sum(amount) FROM @ WHERE CAST(code AS INT) IN (SELECT 2) => 3
      SELECT v FROM (VALUES (1), (5)) t (v) WHERE EXISTS (SELECT 1 FROM @ WHERE CAST(code AS INT) = v) => 1
      SELECT v, (SELECT sum(amount) FROM @ WHERE CAST(code AS INT) = 2 AND city = v) FROM (VALUES ('Bergen')) t (v) => Bergen 3
      """;

  private static final String OF_CUBE =
      """
      SELECT MEASURE(revenue) FROM @ => 10
      SELECT MEASURE(revenue) FROM @ WHERE CAST(code AS INT) = 1 => 7
      SELECT MEASURE(revenue) FROM @ /*+ no_rollup */ WHERE CAST(code AS INT) = 1 => 7
      SELECT MEASURE(revenue) FROM @ WHERE city LIKE 'secret%' AND CAST(code AS INT) = 1 => null
      SELECT MEASURE(revenue) FROM @ JOIN (VALUES (1)) t (v) ON CAST(code AS INT) = v => 7
      SELECT MEASURE(last_year) FROM @ WHERE YEAR(day) = 2026 AND CAST(code AS INT) = 1 => 4
      SELECT code, MEASURE(revenue) FROM @ GROUP BY code HAVING CAST(code AS INT) = 2 => 2 3
      SELECT DISTINCT city FROM @ WHERE CAST(code AS INT) = 2 => Bergen
      SELECT city, revenue FROM @ WHERE CAST(code AS INT) = 2 => Bergen 3
      SELECT city, last_year FROM @ WHERE CAST(code AS INT) = 1 AND day = DATE '2026-03-01' LIMIT 5 => Oslo 4
      """;

  private Connection reader;

  @BeforeEach
  void addReader() throws SQLException {
    Shop.run(
        boss,
        "CREATE USER reader PASSWORD 'reader word'",
        "INSERT INTO facts VALUES ('2026-03-01', 'East', 'Bergen', '3', 'nobody', 0, 0)",
        "CREATE TABLE wanted AS SELECT 'East' AS region");
    reader = shop.as("reader");
  }

  @Test
  void views() throws SQLException {
    Shop.run(
        boss,
        "CREATE ROLLUP fact_sums ON facts GROUP BY region, city, code MEASURES (SUM(amount) AS amount)");
    for (String view : VIEWS.lines().toList()) {
      Shop.run(boss, "CREATE VIEW " + view);
      assertAnswers(view.split(" ", -1)[0], OF_VIEW);
    }
  }

  @Test
  void aColumnThatTheViewComputes() throws SQLException {
    Shop.run(
        boss,
        "CREATE VIEW numbered AS SELECT CAST(code AS INT) AS n, amount FROM facts f JOIN wanted w ON f.region || '' = w.region");
    assertAnswers("numbered", "SELECT sum(amount) FROM @ WHERE n = 1 => 7");
  }

  @Test
  void facts() throws SQLException {
    Shop.run(boss, "CREATE VIEW joined AS SELECT * FROM facts JOIN wanted USING (region)");
    createCube("by_where", "facts WHERE region || '' = 'East'");
    createCube("by_join", "facts f JOIN wanted w ON f.region || '' = w.region");
    createCube("by_view", "joined");
    assertAnswers("by_where", OF_CUBE);
    assertAnswers("by_join", OF_CUBE);
    assertAnswers("by_view", OF_CUBE);
  }

  @Test
  void aViewOfACube() throws SQLException {
    createCube("whole", "facts");
    Shop.run(
        boss,
        "CREATE VIEW part AS SELECT * FROM whole WHERE lower(city) IN ('oslo', 'bergen')",
        "CREATE ROLLUP sums ON whole GROUP BY day, city, code");
    assertAnswers("part", OF_CUBE);
  }

  @Test
  void onlyAReadersConditionThatCanFailChangesThePlan() throws SQLException {
    Shop.run(
        boss,
        "CREATE VIEW joined AS SELECT city, code, amount FROM facts JOIN wanted USING (region)",
        "GRANT SELECT ON joined TO reader");
    String safe = "EXPLAIN SELECT sum(amount) FROM joined WHERE city = 'Oslo'";
    assertThat(Shop.outcome(reader, safe)).contains("Oslo").isEqualTo(Shop.outcome(boss, safe));
    String failing = safe + " AND CAST(code AS INT) = 1";
    assertThat(Shop.outcome(reader, failing)).contains("Limit all");
    assertThat(Shop.outcome(boss, failing)).contains("Oslo").doesNotContain("Limit");
  }

  private void createCube(String name, String from) throws SQLException {
    Shop.run(
        boss,
        """
        CREATE CUBE %s AS FACT selling (FROM %s
            DIMENSIONS (day AS day, city AS city, code AS code) MEASURES (SUM(amount) AS revenue))
          TIME day METRICS (PERIOD_AGO(revenue, 1, YEAR) AS last_year)
        """
            .formatted(name, from));
  }

  private void assertAnswers(String name, String cases) throws SQLException {
    Shop.run(boss, "GRANT SELECT ON " + name + " TO reader");
    assertSoftly(
        softly ->
            cases
                .lines()
                .map(line -> line.replace("@", name).split(" => ", -1))
                .forEach(
                    parts ->
                        softly
                            .assertThat(Shop.outcome(reader, parts[0]))
                            .as("%s", parts[0])
                            .isEqualTo(parts[1])));
  }
}
