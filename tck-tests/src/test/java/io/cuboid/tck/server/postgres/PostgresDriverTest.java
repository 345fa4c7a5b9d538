package io.cuboid.tck.server.postgres;

import static io.cuboid.tck.database.Sql.assertFails;
import static io.cuboid.tck.database.Sql.rows;
import static io.cuboid.tck.server.postgres.PostgresServer.ENDLESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.tck.Rows;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements through PostgreSQL's JDBC driver. */
@Timeout(120)
class PostgresDriverTest {
  private PostgresServer server;
  private Connection connection;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException, SQLException {
    Files.writeString(folder.resolve("t.csv"), "n\n100\n");
    server = new PostgresServer(folder);
    connection = server.connect();
    server.execute("CREATE TABLE t (n INT NOT NULL)", "INSERT INTO t VALUES (1), (2), (3)");
  }

  @AfterEach
  void stop() throws SQLException {
    connection.close();
    server.close();
  }

  @Test
  void aKeptStatementDoesNotRoundToTheScaleOfAnEarlierArgument() throws SQLException {
    try (Connection keeping = server.connect("prepareThreshold=1");
        PreparedStatement statement = keeping.prepareStatement("SELECT n * ? FROM t WHERE n = 2")) {
      for (String factor : List.of("1.5", "1.5", "1.23456", "0.5")) {
        statement.setBigDecimal(1, new BigDecimal(factor));
        try (ResultSet rows = statement.executeQuery()) {
          assertThat(rows.next()).isTrue();
          assertThat(rows.getObject(1))
              .isEqualTo(new BigDecimal(factor).multiply(BigDecimal.valueOf(2)));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=0", "prepareThreshold=-1"})
  void valuesComeBackAsTheyWent(String form) throws SQLException {
    List<Object> values =
        List.of(
            true,
            Integer.MIN_VALUE,
            Long.MAX_VALUE,
            1.1f,
            -0.1,
            1e300,
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            new BigDecimal("0.00"),
            new BigDecimal("-0.00001"),
            new BigDecimal("10000"),
            new BigDecimal("120000.50"),
            new BigDecimal("-1234567890123456789012345678.0123456789"),
            "",
            "好 '\\ \uD83D\uDE00",
            LocalDate.of(2024, 2, 29),
            LocalDate.of(-43, 3, 15),
            LocalDate.of(12_345, 1, 1),
            LocalTime.of(23, 59, 59, 999_999_000),
            LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1_000),
            LocalDateTime.of(2024, 1, 1, 0, 0));
    try (Connection client = server.connect(form);
        PreparedStatement echo = client.prepareStatement("SELECT ?")) {
      for (Object value : values) {
        echo.setObject(1, value);
        ResultSet result = echo.executeQuery();
        assertThat(result.next()).isTrue();
        assertThat((Object) result.getObject(1, value.getClass())).isEqualTo(value);
      }
      echo.setBytes(1, new byte[] {0, -1, '\\'});
      assertThat(Rows.of(echo.executeQuery()).values().get(0).get(0))
          .isEqualTo(new byte[] {0, -1, '\\'});
      echo.setNull(1, Types.INTEGER);
      assertThat(rows(echo.executeQuery())).containsExactly("null");
    }
  }

  @Test
  void parametersTakeTheTypesOfTheirPlaces() throws SQLException {
    server.execute(
        "SET DATABASE time_zone = 'Asia/Tokyo'",
        "CREATE TABLE e AS SELECT DATE '2024-03-01' AS d, TIMESTAMP '2024-03-01 09:30:00' AS at");
    try (PreparedStatement query =
        connection.prepareStatement(
            "SELECT n FROM e, t WHERE d = ? AND at = ? AND at = ? AND n = ANY(?) ORDER BY n LIMIT ?")) {
      query.setDate(1, Date.valueOf("2024-03-01"));
      query.setTimestamp(2, Timestamp.valueOf("2024-03-01 09:30:00"));
      query.setObject(3, OffsetDateTime.parse("2024-03-01T01:30:00+01:00"));
      query.setObject(4, new int[] {2, 3});
      query.setObject(5, "1", Types.OTHER);
      // From its fifth run on, the driver relies on what it was told before.
      for (int run = 0; run < 7; run++) {
        assertThat(rows(query.executeQuery())).containsExactly("2");
      }
    }
    try (PreparedStatement call = connection.prepareStatement("CALL olap(?, ?)")) {
      call.setString(1, "t");
      call.setString(2, "{aggregate: [{func: \"sum\", field: \"n\"}]}");
      assertThat(rows(call.executeQuery())).containsExactly("6");
    }
  }

  @Test
  void aBatchIsAllOrNothing() throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)")) {
      for (Integer n : Arrays.asList(4, 5, null, 6)) {
        insert.setObject(1, n, Types.INTEGER);
        insert.addBatch();
      }
      assertThatThrownBy(insert::executeBatch).isInstanceOf(BatchUpdateException.class);
      assertThat(rows(connection, "SELECT count(*) FROM t")).containsExactly("3");

      for (int n = 0; n < 1000; n++) {
        insert.setInt(1, n);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).hasSize(1000).containsOnly(1);
      assertThat(rows(connection, "SELECT sum(n) FROM t")).containsExactly("499506");
    }
  }

  @Test
  void aCursorReadsAnEndlessResultAndFreesIt() throws Exception {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(10);
      ResultSet result = statement.executeQuery("SELECT * FROM generate_series(1, 1000000000000)");
      for (long n = 1; n <= 25; n++) {
        assertThat(result.next()).isTrue();
        assertThat(result.getLong(1)).isEqualTo(n);
      }
      server.awaitQueries(1);
    }
    connection.rollback();
    server.awaitQueries(0);
  }

  @Test
  void aStatementCanBeCancelledTimedOutOrTerminated() throws Exception {
    Statement statement = connection.createStatement();
    CompletableFuture<Void> cancelled =
        CompletableFuture.runAsync(
            () -> assertFails("57014", "cancelled", () -> statement.execute(ENDLESS)));
    server.awaitQueries(1);
    statement.cancel();
    cancelled.get();

    statement.execute("SET statement_timeout = '100ms'");
    assertFails("57014", "statement_timeout", () -> statement.execute(ENDLESS));
    statement.execute("RESET statement_timeout");

    String pid = rows(connection, "SELECT pg_backend_pid()").get(0);
    CompletableFuture<Void> ended =
        CompletableFuture.runAsync(
            () -> assertFails("57P01", "", () -> statement.execute(ENDLESS)));
    server.awaitQueries(1);
    try (Connection other = server.connect()) {
      rows(other, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid='" + pid + "'");
    }
    ended.get();
  }

  @Test
  void warningsArriveAsNotices() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SELECT /*+ hurry */ n FROM t");
      assertThat(statement.getWarnings().getMessage()).contains("hurry");
    }
  }

  @Test
  void theSearchPathReachesAQueryButNoViewAndNoWrite() throws SQLException {
    server.execute("CREATE VIEW v AS SELECT sum(n) AS n FROM t");
    connection.setSchema("files");

    assertThat(connection.getSchema()).isEqualTo("files");
    assertThat(rows(connection, "SELECT t.n, v.n FROM t, v")).containsExactly("100 | 6");
    assertFails(
        "55000", "search_path", () -> connection.createStatement().execute("DELETE FROM t"));

    connection.setSchema("public");
    assertThat(connection.createStatement().executeUpdate("DELETE FROM t")).isEqualTo(3);
  }

  @Test
  void aDefinitionCannotDependOnThisProtocol() {
    assertFails(
        "42P01",
        "pg_catalog",
        () -> server.execute("CREATE VIEW v AS SELECT * FROM pg_catalog.pg_class"));
    assertFails("0A000", "~", () -> server.execute("CREATE VIEW v AS SELECT 'a' ~ 'b'"));
  }
}
