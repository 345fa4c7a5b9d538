package io.cuboid.tck.cube;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.database.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** A time metric is computed only for the rows of a cube that are fetched. */
class PreviewTest {
  /** The running total of the second shop does not fit the metric's type, so computing it fails. */
  @Test
  void leavesTheOtherRowsAlone() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:cuboid:");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE sales (day DATE, shop VARCHAR, amount DECIMAL(38, 0))");
      statement.execute(
          """
          INSERT INTO sales VALUES ('2026-03-02', 'b', 90000000000000000000000000000000000000), ('2026-03-03', 'b', 90000000000000000000000000000000000000),
            ('2026-03-01', 'a', 1), ('2026-03-02', 'a', 2)""");
      statement.execute(
          """
          CREATE CUBE trade AS FACT f (FROM sales DIMENSIONS (day, shop) MEASURES (SUM(amount) AS revenue))
            TIME day METRICS (PERIOD_TO_DATE(revenue, YEAR) AS ytd)""");
      Sql.assertFails("22003", "", () -> Sql.rows(connection, "SELECT * FROM trade"));

      assertThat(Sql.rows(connection, "SELECT * FROM trade LIMIT 1"))
          .containsExactly("2026-03-01 | a | 1 | 1");
      assertThat(
              Sql.rows(
                  connection, "SELECT ytd FROM (SELECT * FROM trade ORDER BY revenue) t LIMIT 2"))
          .containsExactly("1", "3");
      assertThat(
              Sql.rows(connection, "SELECT ytd FROM trade WHERE day < '2026-03-03' AND shop = 'a'"))
          .containsExactlyInAnyOrder("1", "3");
      statement.setMaxRows(1);
      assertThat(Sql.rows(statement.executeQuery("SELECT * FROM trade")))
          .containsExactly("2026-03-01 | a | 1 | 1");
      statement.setMaxRows(2);
      assertThat(Sql.rows(statement.executeQuery("SELECT * FROM trade"))).hasSize(2);
    }
  }
}
