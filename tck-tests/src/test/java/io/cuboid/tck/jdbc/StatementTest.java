package io.cuboid.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.database.Sql;
import io.cuboid.tck.sources.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class StatementTest extends JdbcTest {
  /** A million million pairs, which no test outlives. */
  static final String ENDLESS =
      "SELECT count(*) FROM n a, n b, n c, n d WHERE mod(a.n + b.n + c.n + d.n, 7) = 1";

  @BeforeEach
  void writeNumbers() throws IOException {
    writeNumbers(folder);
  }

  static void writeNumbers(Path folder) throws IOException {
    Files.writeString(
        folder.resolve("n.csv"),
        IntStream.rangeClosed(1, 1_000)
            .mapToObj(n -> n + "\n")
            .collect(Collectors.joining("", "n\n", "")));
  }

  @Test
  void executeTellsRowsFromCounts() throws SQLException {
    assertThat(statement.execute("CREATE TABLE t (a INT)")).isFalse();
    assertThat(statement.executeUpdate("INSERT INTO t VALUES (1), (2)")).isEqualTo(2);
    assertThat(statement.getResultSet()).isNull();

    assertThat(statement.execute("SELECT * FROM t")).isTrue();
    ResultSet result = statement.getResultSet();
    assertThat(result.getStatement()).isSameAs(statement);
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(result.isClosed()).isTrue();

    fails("07003", () -> statement.executeUpdate("SELECT 1"));
    fails("07005", () -> statement.executeQuery("DROP TABLE t"));
  }

  @Test
  void aStatementOfTheWrongKindIsRefusedBeforeItRuns() throws SQLException {
    statement.execute("CREATE TABLE t AS SELECT 1 AS id, 2 AS cost");
    for (String sql :
        List.of(
            "INSERT INTO t VALUES (2, 2)",
            "DELETE FROM t",
            "DROP TABLE t",
            "COPY t TO 'out.csv'",
            "BACKUP TO 'copy'",
            "SET batch_rows = 7")) {
      fails("07005", () -> statement.executeQuery(sql));
      fails("07005", () -> connection.prepareStatement(sql).executeQuery());
    }
    assertThat(read(statement.executeQuery("SELECT id FROM t"), "id")).containsExactly("1");
    assertThat(folder.resolve("out.csv")).doesNotExist();
    assertThat(folder.resolve("copy")).doesNotExist();
    assertThat(row("SELECT value FROM system.settings WHERE name = 'batch_rows'").getInt(1))
        .isEqualTo(2048);

    // Run, it would be refused for another reason: the column is not restricted.
    String call = "CALL request_access('t', 'cost', 'a review')";
    fails("07003", () -> statement.executeUpdate(call));
    statement.addBatch(call);
    fails("07003", statement::executeBatch);
  }

  @Test
  void failuresKeepTheirStateAndClass() {
    assertThat((Throwable) fails("42601", () -> statement.execute("SELEC 1")))
        .isInstanceOf(SQLSyntaxErrorException.class);
    assertThat(
            (Throwable) fails("22", () -> statement.execute("SELECT CAST('x' || n AS INT) FROM n")))
        .isInstanceOf(SQLDataException.class);
    assertThat(fails("42703", () -> connection.prepareStatement("SELECT nn FROM n")).getMessage())
        .contains("did you mean 'n'");
  }

  @Test
  void warningsLastUntilTheNextRun() throws SQLException {
    statement.execute("SELECT /*+ turbo */ n FROM n");
    assertThat(statement.getWarnings().getMessage()).contains("turbo");

    statement.execute("SELECT n FROM n");
    assertThat((Throwable) statement.getWarnings()).isNull();
  }

  @Test
  void maxRowsHoldsForEveryKindOfStatement() throws SQLException {
    String sql = "SELECT n FROM n ORDER BY n DESC";
    PreparedStatement prepared = connection.prepareStatement(sql);
    statement.setMaxRows(2);
    prepared.setMaxRows(1);

    assertThat(read(statement.executeQuery(sql), "n")).containsExactly("1000", "999");
    assertThat(read(prepared.executeQuery(), "n")).containsExactly("1000");
  }

  @Test
  void maxRowsStopsTheWorkInTheSource() throws SQLException {
    Sql.inProcess(
        folder,
        "CREATE SOURCE s "
            + Servers.mariaDb(
                "CREATE OR REPLACE VIEW bad_500th AS SELECT seq AS n,"
                    + " (SELECT 1 FROM seq_1_to_2 two WHERE every.seq = 500) AS bad"
                    + " FROM seq_1_to_1000 every"));
    fails("", () -> statement.executeQuery("SELECT * FROM s.bad_500th"));

    statement.setMaxRows(200);

    assertThat(read(statement.executeQuery("SELECT * FROM s.bad_500th"), "n")).hasSize(200);
  }

  @Test
  void rowsBeforeAFailureArriveAndThenTheFailure() throws SQLException {
    statement.execute("SET batch_rows = 10");
    statement.execute("SET threads = 1");
    ResultSet result =
        statement.executeQuery(
            "SELECT CAST(CASE WHEN n < 900 THEN '1' ELSE 'x' || n END AS INT) FROM n");

    assertThat(first(result).getInt(1)).isEqualTo(1);
    fails("22", () -> read(result));
    fails("22", result::next);
  }

  @Test
  void aLongResultArrivesWholeAndInOrder() throws SQLException {
    ResultSet result =
        statement.executeQuery(
            "SELECT a.n * 1000 + b.n - 1001, repeat('x', a.n * 50) FROM n a, n b WHERE a.n <= 30 ORDER BY 1");

    int expected = 0;
    while (result.next()) {
      assertThat(result.getInt(1)).isEqualTo(expected++);
    }
    assertThat(expected).isEqualTo(30_000);
  }

  @Test
  @Timeout(60)
  void rowsStreamAndACancelEndsThemWithAnError() throws SQLException {
    ResultSet result = row("SELECT a.n, b.n, c.n, d.n FROM n a, n b, n c, n d");

    statement.cancel();

    fails("57014", result::next);
    fails("57014", result::next);
    assertThat(row("SELECT count(*) FROM n").getInt(1)).isEqualTo(1_000);
  }

  @Test
  @Timeout(60)
  void aTimeoutStopsTheQueryAndNotTheStatement() throws SQLException {
    statement.setQueryTimeout(1);

    assertThat((Throwable) fails("57014", () -> statement.executeQuery(ENDLESS)))
        .isInstanceOf(SQLTimeoutException.class);
    statement.setQueryTimeout(0);
    assertThat(row("SELECT 1").getInt(1)).isEqualTo(1);
  }

  @Test
  @Timeout(60)
  void anotherThreadCancels() throws Exception {
    CompletableFuture<SQLException> query =
        CompletableFuture.supplyAsync(() -> fails("57014", () -> statement.executeQuery(ENDLESS)));

    while (!query.isDone()) {
      statement.cancel();
      Thread.sleep(100);
    }

    assertThat((Throwable) query.get()).isNotInstanceOf(SQLTimeoutException.class);
  }

  @Test
  @Timeout(60)
  void anotherThreadClosesTheConnection() throws Exception {
    CompletableFuture<SQLException> query =
        CompletableFuture.supplyAsync(() -> fails("", () -> statement.executeQuery(ENDLESS)));
    Thread.sleep(500);

    connection.close();

    assertThat(query.get().getSQLState()).isIn("57014", "08003");
  }

  @Test
  void aBatchStopsAtItsFirstFailure() throws SQLException {
    statement.addBatch("CREATE TABLE t (a INT)");
    statement.addBatch("INSERT INTO t VALUES (1), (2)");
    statement.addBatch("INSERT INTO missing VALUES (3)");
    statement.addBatch("INSERT INTO t VALUES (4)");

    BatchUpdateException failure = (BatchUpdateException) fails("42", statement::executeBatch);

    assertThat(failure.getUpdateCounts()).containsExactly(0, 2);
    assertThat(statement.executeBatch()).isEmpty();
    assertThat(row("SELECT sum(a) FROM t").getInt(1)).isEqualTo(3);
  }

  @Test
  void closeOnCompletionWaitsForTheCallersClose() throws SQLException {
    statement.closeOnCompletion();
    row("SELECT 1");
    ResultSet second = row("SELECT 2");
    assertThat(statement.isClosed()).isFalse();

    second.close();

    assertThat(statement.isClosed()).isTrue();
  }
}
