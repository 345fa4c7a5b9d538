package io.cuboid.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.Session;
import io.cuboid.database.session.Settings;
import io.cuboid.spi.error.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Batches, merges, backups and readers, as a daily load meets them. */
class TableMaintenanceTest {
  private static final String NUMBERS =
      "CREATE VIEW numbers AS WITH d (d) AS (VALUES 0, 1, 2, 3, 4, 5, 6, 7)"
          + " SELECT ((((a.d * 8 + b.d) * 8 + c.d) * 8 + e.d) * 8 + f.d) * 8 + g.d AS n"
          + " FROM d a, d b, d c, d e, d f, d g";

  @TempDir Path path;

  @Test
  void aBatchOfInsertsIsOneSortedLoadThatFailsAsAWhole() throws SQLException {
    try (Folder folder = new Folder(path)) {
      folder.execute(
          "CREATE TABLE t (id INT NOT NULL, n INT) ORDER BY (id)", "INSERT INTO t VALUES (2, 0)");
      try (PreparedStatement upsert =
          folder.connection.prepareStatement("INSERT INTO t REPLACE ON (id) VALUES (?, 1)")) {
        assertThat(batch(upsert, 3, 1, 2)).containsExactly(1, 1, 1);
        assertThatThrownBy(() -> batch(upsert, 4, null))
            .hasMessageContaining("Row 2, column 'id'")
            .isInstanceOfSatisfying(
                BatchUpdateException.class, e -> assertThat(e.getUpdateCounts()).isEmpty());
      }
      assertThat(folder.lines("SELECT * FROM t")).containsExactly("1 | 1", "2 | 1", "3 | 1");
      assertThat(folder.lines("SELECT segments FROM system.tables")).containsExactly("1");
    }
  }

  @Test
  void aBatchOfInsertsThatReadTheirOwnTableIsRefused() throws SQLException {
    try (Folder folder = new Folder(path)) {
      folder.execute("CREATE TABLE t (id INT)");
      try (PreparedStatement once =
          folder.connection.prepareStatement("INSERT INTO t SELECT ? EXCEPT SELECT id FROM t")) {
        assertThatThrownBy(() -> batch(once, 1, 1)).hasMessageContaining("one at a time");
        assertThat(batch(once, 2)).containsExactly(1);
      }
      assertThat(folder.lines("SELECT id FROM t")).containsExactly("2");
    }
  }

  @Test
  void damageToAFileThatWasAlreadyReadIsAnError() throws IOException, SQLException {
    try (Folder folder = new Folder(path)) {
      folder.execute("CREATE TABLE t AS SELECT * FROM (VALUES (1), (2), (1)) v (n)");
      assertThat(folder.lines("SELECT sum(n) FROM t")).containsExactly("4");
      for (Path file : Folder.files(path.resolve(".cuboid"))) {
        if (file.toString().endsWith(".segment")) {
          Files.write(file, new byte[] {7}, StandardOpenOption.WRITE);
          // The clock of a file system may be too coarse to tell this write from the first.
          Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        }
      }
      assertThatThrownBy(() -> folder.lines("SELECT sum(n) FROM t"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("XX001"));
    }
  }

  @Test
  void aBatchOfUpdatesCountsTheOnesThatCommitted() throws SQLException {
    try (Folder folder = new Folder(path)) {
      folder.execute("CREATE TABLE t (n INT NOT NULL)", "INSERT INTO t VALUES (0), (10)");
      try (PreparedStatement update =
          folder.connection.prepareStatement("UPDATE t SET n = n + ?")) {
        assertThatThrownBy(() -> batch(update, 1, 2, null, 4))
            .isInstanceOfSatisfying(
                BatchUpdateException.class,
                e -> assertThat(e.getUpdateCounts()).containsExactly(2, 2));
      }
      assertThat(folder.lines("SELECT n FROM t")).containsExactly("3", "13");
    }
  }

  @Test
  void parametersOfReplaceWhereComeFirst() throws SQLException {
    try (Folder folder = new Folder(path)) {
      folder.execute("CREATE TABLE t (day DATE, n INT)", "INSERT INTO t VALUES ('2026-03-01', 1)");
      try (PreparedStatement load =
          folder.connection.prepareStatement("INSERT INTO t REPLACE WHERE day = ? VALUES (?, ?)")) {
        load.setString(1, "2026-03-01");
        load.setString(2, "2026-03-01");
        load.setInt(3, 2);
        assertThat(load.executeUpdate()).isEqualTo(1);
      }
      assertThat(folder.lines("SELECT * FROM t")).containsExactly("2026-03-01 | 2");
    }
  }

  @Test
  void deletesReachEveryRowGroupAndAnOpenResultKeepsItsRows() throws SQLException {
    try (Folder folder = new Folder(path);
        Statement reader = folder.connection.createStatement()) {
      folder.execute(
          NUMBERS, "CREATE TABLE t ORDER BY (n) AS SELECT n, MOD(n, 4) AS k FROM numbers");
      ResultSet before = reader.executeQuery("SELECT n FROM t");
      folder.execute("DELETE FROM t WHERE MOD(n, 8) = 1 OR n BETWEEN 131000 AND 131999");
      String totals = "SELECT count(*), sum(n), count(*) FILTER (WHERE k = 1) FROM t";
      List<String> expected =
          folder.lines(
              "SELECT count(*), sum(n), count(*) FILTER (WHERE MOD(n, 4) = 1) FROM numbers"
                  + " WHERE MOD(n, 8) <> 1 AND n NOT BETWEEN 131000 AND 131999");
      assertThat(folder.lines(totals)).isEqualTo(expected);
      assertThat(folder.lines("SELECT count(*) FROM t WHERE k = 1")).containsExactly("32643");
      assertThat(folder.lines("SELECT deleted_rows FROM system.tables")).containsExactly("33643");

      folder.execute("OPTIMIZE TABLE t");
      assertThat(folder.lines(totals)).isEqualTo(expected);
      assertThat(folder.lines("SELECT deleted_rows FROM system.tables")).containsExactly("0");
      int rows = 0;
      while (before.next()) {
        assertThat(before.getInt(1)).isEqualTo(rows++);
      }
      assertThat(rows).isEqualTo(262_144);
    }
  }

  @Test
  void smallSegmentsMergeByThemselvesAndKeepTheirOrder() throws Exception {
    try (Folder folder = new Folder(path)) {
      folder.execute("CREATE TABLE t (n INT)");
      for (int n = 0; n < 100; n++) {
        folder.execute("INSERT INTO t VALUES (" + n + ")");
      }
      assertThat(folder.lines("SELECT n FROM t").stream().map(Integer::valueOf).toList())
          .hasSize(100)
          .isSorted();
      assertThat(Folder.files(path.resolve(".cuboid"))).hasSizeLessThan(14);
    }
  }

  @Test
  void aBackupDuringWritesIsOneWholeState(@TempDir Path backups) throws Exception {
    try (Folder folder = new Folder(path)) {
      folder.execute(
          "CREATE TABLE t (id INT, n INT)",
          "INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (4, 9)",
          "DELETE FROM t WHERE id = 4");
      CompletableFuture<Void> writes = CompletableFuture.runAsync(this::moveAmounts);
      for (int number = 0; number < 5 || !writes.isDone(); number++) {
        Path backup = backups.resolve("b" + number);
        folder.execute("BACKUP TO '" + backup + "'");
        try (Folder restored = new Folder(backup)) {
          assertThat(restored.lines("SELECT count(*), sum(n) FROM t")).containsExactly("3 | 0");
        }
      }
      writes.join();
      assertThatThrownBy(() -> folder.execute("BACKUP TO '" + backups.resolve("b0") + "'"))
          .hasMessageContaining("already exists");
      assertThat(Folder.files(backups.resolve("b0"))).hasSize(1);
    }
  }

  @Test
  void readingWritesNothing() throws Exception {
    try (Folder folder = new Folder(path)) {
      folder.execute("CREATE TABLE t AS SELECT 1 AS n");
    }
    Path store = path.resolve(".cuboid");
    Files.delete(store.resolve("lock"));
    Files.delete(store.resolve("gate"));
    // Permissions do not bind root, so the disk refuses every change instead.
    FaultyDisk readOnly = new FaultyDisk(store, 0, FaultyDisk.Fault.STAYS_FULL);
    try (Session session =
            Session.open(
                new FaultyFileSystem(readOnly).wrap(path), Settings.of(Map.of(), Map.of()));
        Result.Rows rows =
            (Result.Rows) session.execute("SELECT n FROM t", 0, new Cancellation())) {
      assertThat(rows.next().column(0).get(0)).isEqualTo(1L);
    }
    assertThat(readOnly.hasFailed()).isFalse();
  }

  private void moveAmounts() {
    try (Folder folder = new Folder(path)) {
      for (int step = 0; step < 30; step++) {
        folder.execute("UPDATE t SET n = n + CASE id WHEN 1 THEN 1 ELSE -1 END WHERE id < 3");
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static int[] batch(PreparedStatement statement, Integer... values) throws SQLException {
    for (Integer value : values) {
      statement.setObject(1, value);
      statement.addBatch();
    }
    return statement.executeBatch();
  }
}
