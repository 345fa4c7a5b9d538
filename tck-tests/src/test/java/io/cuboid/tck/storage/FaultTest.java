package io.cuboid.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.Session;
import io.cuboid.database.session.Settings;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Fails each file operation of each kind of write in turn. A URL cannot name a file system, so the
 * write goes through a session; the reopening is through JDBC.
 */
class FaultTest {
  private static final String STORE = ".cuboid";

  @TempDir static Path start;
  @TempDir Path copies;
  private int copy;

  /** Three like segments, so that an INSERT of a fourth also merges. */
  @BeforeAll
  static void createTable() throws SQLException {
    try (Folder folder = new Folder(start)) {
      folder.execute(
          "CREATE TABLE t (id INT, day INT)",
          "INSERT INTO t VALUES (0, 0), (1, 1), (2, 1)",
          "DELETE FROM t WHERE id = 0",
          "INSERT INTO t VALUES (3, 2), (4, 2)",
          "INSERT INTO t VALUES (5, 2), (6, 3)");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (7, 4), (8, 4)",
        "INSERT INTO t REPLACE WHERE day = 2 VALUES (9, 2)",
        "INSERT INTO t REPLACE PARTITIONS (day) VALUES (9, 1)",
        "INSERT INTO t REPLACE ON (id) VALUES (1, 9)",
        "UPDATE t SET day = 0 WHERE id = 3",
        "DELETE FROM t WHERE day = 2",
        "OPTIMIZE TABLE t",
        "ALTER TABLE t ADD COLUMN note VARCHAR",
        "CREATE OR REPLACE TABLE t AS SELECT day FROM t",
        "CREATE VIEW v AS SELECT 1 AS one",
        "CREATE SOURCE s TYPE mysql OPTIONS (url 'jdbc:mysql://127.0.0.1:1/s', password 'x')",
        "DROP TABLE t"
      })
  void aWriteIsStoredIfAndOnlyIfItReturns(String sql) throws Exception {
    failEachOperation(start, sql);
  }

  @Test
  void soDoesOneThatIsWrittenForTheFirstTime(@TempDir Path empty) throws Exception {
    failEachOperation(empty, "CREATE TABLE t AS SELECT 1 AS id");
  }

  private void failEachOperation(Path original, String sql) throws Exception {
    List<String> before = Folder.contents(original);
    List<String> after;
    try (Folder folder = new Folder(copyOf(original))) {
      folder.execute(sql);
      after = folder.contents();
    }
    boolean failed = true;
    int operation = 0;
    for (; failed; operation++) {
      for (FaultyDisk.Fault fault : FaultyDisk.Fault.values()) {
        Path path = copyOf(original);
        FaultyDisk disk = new FaultyDisk(path.resolve(STORE), operation, fault);
        Optional<Result> result = write(new FaultyFileSystem(disk).wrap(path), sql);
        failed = disk.hasFailed();
        List<String> expected = result.isPresent() ? after : before;
        String step = sql + ", failing operation " + operation + " by " + fault;
        assertThat(Folder.contents(path)).as(step).isEqualTo(expected);
        boolean unconfirmed =
            result.stream().anyMatch(each -> each.warnings().toString().contains("power cut"));
        List<List<String>> allowed = unconfirmed ? List.of(before, after) : List.of(expected);
        for (FaultyDisk.Names surviving : FaultyDisk.Names.values()) {
          Path cut = copies.resolve("cut" + copy++);
          disk.cutPower(surviving, cut.resolve(STORE));
          assertThat((Object) Folder.contents(cut)).as(step + ", " + surviving).isIn(allowed);
        }
      }
    }
    assertThat(operation).as("operations that were failed").isGreaterThan(7);
  }

  /** A disk that stays full cannot tidy up, which is how a killed process leaves it. */
  @Test
  void aBackupIsWholeIfItReturnsAndOtherwiseGoneOrSaidToBeUnfinished() throws Exception {
    List<String> whole = Folder.contents(start);
    int unfinished = 0;
    boolean failed = true;
    for (int operation = 0; failed; operation++) {
      for (FaultyDisk.Fault fault : FaultyDisk.Fault.values()) {
        Path path = copyOf(start);
        Path target = path.resolve("backup");
        FaultyDisk disk = new FaultyDisk(path.resolve(STORE), operation, fault);
        boolean returned =
            write(new FaultyFileSystem(disk).wrap(path), "BACKUP TO 'backup'").isPresent();
        failed = disk.hasFailed();
        if (returned) {
          assertThat(Folder.contents(target)).isEqualTo(whole);
        } else if (fault != FaultyDisk.Fault.STAYS_FULL) {
          assertThat(target).doesNotExist();
        } else if (Files.exists(target) && !Folder.files(target).isEmpty()) {
          unfinished++;
          Sql.assertFails("XX001", "unfinished backup", () -> Folder.contents(target));
          assertThat(write(path, "BACKUP TO 'backup'")).isPresent();
          assertThat(Folder.contents(target)).isEqualTo(whole);
          assertThat(Folder.files(target)).containsExactly(target.resolve(STORE));
        }
      }
    }
    assertThat(unfinished).isGreaterThan(7);
  }

  /** The result, unless the statement threw. */
  private static Optional<Result> write(Path path, String sql) {
    try (Session session = Session.open(path, Settings.of(Map.of(), Map.of()))) {
      return Optional.of(session.execute(sql, 0, new Cancellation()));
    } catch (CuboidException e) {
      assertThat(e.state()).as(e.getMessage()).isEqualTo(SqlState.DISK_FULL);
      return Optional.empty();
    } catch (OutOfMemoryError e) {
      return Optional.empty();
    }
  }

  private Path copyOf(Path original) throws IOException {
    Path path = Files.createDirectory(copies.resolve("copy" + copy++));
    if (Files.exists(original.resolve(STORE))) {
      Folder.copyFiles(original.resolve(STORE), path.resolve(STORE));
    }
    return path;
  }
}
