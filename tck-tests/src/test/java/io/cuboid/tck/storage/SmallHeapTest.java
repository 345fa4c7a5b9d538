package io.cuboid.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Long values and wide tables in a JVM with 256 MB of heap, where 2,048 such rows would not fit.
 */
class SmallHeapTest {
  private static final int COLUMNS = 2000;

  @TempDir Path path;

  /** Fails at the first statement that throws, warns or gives other rows. */
  public static void main(String[] arguments) throws SQLException {
    try (Folder folder = new Folder(Path.of(arguments[0]))) {
      folder.execute(
          "SET threads = 2",
          "CREATE TABLE n AS WITH d (d) AS (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)"
              + " SELECT a.d * 10000 + b.d * 1000 + c.d * 100 + e.d * 10 + f.d AS n"
              + " FROM d a, d b, d c, d e, d f WHERE a.d < 2 ORDER BY 1");
      batchesOfLongValues(folder);
      valuesOfAMegabyte(folder);
      aWideTable(folder);
    }
  }

  @Test
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void theyLoadMergeSortAndJoin() throws Exception {
    Process process = Folder.fork(SmallHeapTest.class, path);
    try {
      assertThat(process.waitFor()).as("the exit code; the cause is on standard error").isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  private static void batchesOfLongValues(Folder folder) throws SQLException {
    folder.execute("CREATE TABLE t (id INT, s VARCHAR)");
    try (PreparedStatement insert =
        folder.connection.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
      for (int id = 0; id < 16 * 50; id++) {
        insert.setInt(1, id);
        insert.setString(2, "%04d".formatted(id * 7 % 800).repeat(25_000));
        insert.addBatch();
        if (id % 50 == 49) {
          assertThat(insert.executeBatch()).hasSize(50);
          assertThat((Throwable) insert.getWarnings()).isNull();
        }
      }
    }
    expect(folder, "SELECT rows, segments FROM system.tables WHERE table_name = 't'", "800 | 1");
    try (Statement statement = folder.connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT s FROM t ORDER BY s")) {
      for (int rank = 0; rank < 800; rank++) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString(1)).hasSize(100_000).endsWith("%04d".formatted(rank));
      }
      assertThat(rows.next()).isFalse();
    }
  }

  private static void valuesOfAMegabyte(Folder folder) throws SQLException {
    String rows =
        "SELECT n, (n + 100) || repeat('xxxxxxxxxx', 99999) || '.......' AS s FROM n WHERE ";
    folder.execute(
        "CREATE TABLE m AS " + rows + "n < 200",
        "INSERT INTO m " + rows + "n BETWEEN 200 AND 299",
        "OPTIMIZE TABLE m");
    expect(folder, "SELECT sum(length(s)) FROM m", "300000000");
    expect(folder, "SELECT sum(length(b.s)) FROM m a JOIN m b ON a.s = b.s", "300000000");
  }

  private static void aWideTable(Folder folder) throws SQLException {
    folder.execute(
        IntStream.range(0, COLUMNS)
            .mapToObj(
                column ->
                    (column % 4 == 3 ? "'v' || mod(n, 9000)" : "mod(n, 9000) + " + column)
                        + " AS c"
                        + column)
            .collect(Collectors.joining(", ", "CREATE TABLE w AS SELECT ", " FROM n")));
    expect(folder, "SELECT count(*), max(c1998), max(c1999) FROM w", "20000 | 10997 | v999");
  }

  private static void expect(Folder folder, String sql, String row) throws SQLException {
    assertThat(folder.lines(sql)).as(sql).containsExactly(row);
  }
}
