package io.cuboid.tck.cube;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fact whose source is gone fails the queries that use it, and no others. */
class UnusedFactsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void needNoSource(boolean serverDown) throws IOException, SQLException {
    Path file =
        Files.writeString(
            Files.createDirectory(folder.resolve("logs")).resolve("visits.csv"),
            "day,page\n2026-03-01,home\n");
    try (Connection connection = DriverManager.getConnection("jdbc:cuboid:" + folder);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SOURCE logs TYPE csv OPTIONS (path 'logs')");
      statement.execute("CREATE TABLE sales AS SELECT DATE '2026-03-01' AS day, 5 AS amount");
      statement.execute(
          """
          CREATE CUBE trade AS
            FACT traffic (FROM logs.visits DIMENSIONS (day, page) MEASURES (COUNT(*) AS visits)),
            FACT selling (FROM sales DIMENSIONS (day) MEASURES (SUM(amount) AS revenue))
            TIME day METRICS (ROUND(revenue / visits, 2) AS yield, PERIOD_TO_DATE(revenue, MONTH) AS mtd)""");
      statement.execute("CREATE ROLLUP daily ON trade GROUP BY day");
      if (serverDown) {
        statement.execute(
            "CREATE OR REPLACE SOURCE logs TYPE elasticsearch OPTIONS (url 'http://127.0.0.1:%s')"
                .formatted(freePort()));
      } else {
        Files.delete(file);
      }

      String sales =
          "SELECT day, MEASURE(revenue), SUM(mtd) FROM trade WHERE day <= '2026-03-01' GROUP BY day";
      assertThat(Sql.rows(connection, sales)).containsExactly("2026-03-01 | 5 | 5");
      assertThat(Plans.reads(connection, sales, "daily")).isEqualTo(!serverDown);
      for (String using :
          List.of(
              "SELECT MEASURE(visits) FROM trade",
              "SELECT SUM(visits) + 1 FROM trade",
              "SELECT MEASURE(yield) FROM trade",
              "SELECT MEASURE(revenue + visits) FROM trade",
              "SELECT COUNT(*) FROM trade",
              "SELECT MEASURE(revenue IGNORING (page)) FROM trade WHERE page = 'home'",
              "SELECT MEASURE(revenue) FROM trade GROUP BY UPPER(page)",
              "SELECT DISTINCT day FROM trade",
              "SELECT * FROM trade",
              "SELECT * FROM daily",
              "REFRESH ROLLUP daily")) {
        Sql.assertFails(
            serverDown ? "08001" : "42P01",
            serverDown ? "logs" : "visits",
            () -> statement.execute(using));
      }
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
