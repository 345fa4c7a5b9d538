package io.cuboid.tck.cube;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.database.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Questions that invite a wrong answer, each asked of the facts and then of a daily rollup. */
class CubeCasesTest {
  private Connection connection;

  @BeforeEach
  void define() throws SQLException {
    connection = DriverManager.getConnection("jdbc:cuboid:");
    run("CREATE TABLE sales (day DATE, shop VARCHAR, amount INT)");
    run("CREATE TABLE visits (day DATE, shop VARCHAR)");
    run(
        """
        CREATE CUBE trade AS
          FACT selling (FROM sales DIMENSIONS (day AS day, shop AS shop)
            MEASURES (SUM(amount) AS sold, AVG(amount) AS mean, COUNT(DISTINCT amount) AS prices))
          FULL JOIN FACT visiting (FROM visits DIMENSIONS (day AS day, shop AS shop)
            MEASURES (COUNT(*) AS visited))
          TIME day
          METRICS (PERIOD_AGO(sold, 1, MONTH) AS month_ago, PERIOD_AGO(sold, 1, YEAR) AS year_ago)
        """);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void twoFactsDoNotMultiplyEachOther() throws SQLException {
    sell("2025-03-01", 10, 20);
    run("INSERT INTO visits VALUES ('2025-03-01', 'a'), ('2025-03-01', 'a'), ('2025-03-01', 'a')");
    expect("SELECT shop, MEASURE(sold), MEASURE(visited) FROM trade GROUP BY shop", "a | 30 | 3");
  }

  @Test
  void aMonthsAverageIsNoAverageOfItsDaysAverages() throws SQLException {
    sell("2025-03-01", 10);
    sell("2025-03-02", 1, 2, 3);
    expect("SELECT MEASURE(mean) FROM trade GROUP BY DATE_TRUNC('month', day)", "4.0");
  }

  @Test
  void aMonthsDistinctCountIsNoSumOfItsDaysCounts() throws SQLException {
    sell("2025-03-01", 1, 2);
    sell("2025-03-02", 2, 3);
    expect("SELECT SUM(prices) FROM trade GROUP BY DATE_TRUNC('month', day)", "3");
  }

  @Test
  void aprilsPreviousMonthIsAllOfMarch() throws SQLException {
    sell("2025-03-30", 5);
    sell("2025-03-31", 7);
    sell("2025-04-10", 1);
    expect(
        "SELECT MONTH(day), MEASURE(month_ago) FROM trade GROUP BY YEAR(day), MONTH(day)",
        "3 | null",
        "4 | 12");
    expect(
        "SELECT MEASURE(month_ago) FROM trade WHERE day BETWEEN '2025-04-01' AND '2025-04-30'",
        "12");
  }

  @Test
  void aYearBeforeAnIsoWeekIsTheSameIsoWeek() throws SQLException {
    // 2024-W10 runs from 4 to 10 March, and 2025-W10 from 3 to 9 March.
    sell("2024-03-03", 100);
    sell("2024-03-04", 1);
    sell("2024-03-10", 2);
    sell("2024-03-11", 200);
    sell("2025-03-05", 9);
    sell("2025-03-23", 4);
    expect(
        "SELECT CAST(DATE_TRUNC('week', day) AS DATE), MEASURE(sold), MEASURE(year_ago) FROM trade"
            + " WHERE day >= DATE '2025-01-01' GROUP BY 1",
        "2025-02-24 | null | 100",
        "2025-03-03 | 9 | 3",
        "2025-03-10 | null | 200",
        "2025-03-17 | 4 | null");
  }

  private void sell(String day, int... amounts) throws SQLException {
    for (int amount : amounts) {
      run("INSERT INTO sales VALUES (DATE '%s', 'a', %d)".formatted(day, amount));
    }
  }

  private void expect(String sql, String... rows) throws SQLException {
    assertThat(Sql.rows(connection, sql)).containsExactlyInAnyOrder(rows);

    run("CREATE ROLLUP daily ON trade GROUP BY day, shop");
    assertThat(Plans.reads(connection, sql, "daily")).as(Plans.of(connection, sql)).isTrue();
    assertThat(Sql.rows(connection, sql)).containsExactlyInAnyOrder(rows);
    assertThat(Sql.rows(connection, Plans.withoutRollups(sql))).containsExactlyInAnyOrder(rows);
    run("DROP ROLLUP daily");
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
