package io.cuboid.tck.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a writing process at random moments; {@code -Dkills=200} sets how often, and {@code -Dseed}
 * when.
 */
class KillTest {
  private static final int ROWS_PER_STEP = 20;

  @TempDir Path path;

  /** Step n adds its own rows, and in the same statement marks those of step n - 1 as done. */
  public static void main(String[] arguments) throws SQLException {
    try (Folder folder = new Folder(Path.of(arguments[0]))) {
      for (int step = lastStep(folder) + 1; ; step++) {
        folder.execute(
            "INSERT INTO t REPLACE WHERE step >= %d - 1 SELECT step, n, TRUE FROM t WHERE step = %d - 1 UNION ALL SELECT %d, n, FALSE FROM seed"
                .formatted(step, step, step));
        System.out.println(step);
      }
    }
  }

  @Test
  void noAcknowledgedRowIsLostAndNoStatementShowsInPart() throws Exception {
    Random random = new Random(Long.getLong("seed", 11));
    List<String> seed = IntStream.range(0, ROWS_PER_STEP).mapToObj(n -> "(" + n + ")").toList();
    try (Folder folder = new Folder(path)) {
      folder.execute(
          "CREATE TABLE seed (n INT)",
          "INSERT INTO seed VALUES " + String.join(", ", seed),
          "CREATE TABLE t (step INT, n INT, done BOOLEAN)");
    }
    for (int kill = 0; kill < Integer.getInteger("kills", 3); kill++) {
      int acknowledged = writeUntilKilled(random.nextInt(400));
      try (Folder folder = new Folder(path)) {
        int last = lastStep(folder);
        assertThat(last).isBetween(acknowledged, acknowledged + 1);
        assertThat(
                folder.lines(
                    "SELECT count(*), count(DISTINCT n), bool_and(done = (step < "
                        + last
                        + ")) FROM t GROUP BY step"))
            .isEqualTo(
                Collections.nCopies(last, ROWS_PER_STEP + " | " + ROWS_PER_STEP + " | true"));
        folder.execute("CHECK TABLE t");
      }
    }
    try (Folder folder = new Folder(path)) {
      folder.execute("OPTIMIZE TABLE t");
    }
    assertThat(Folder.files(path.resolve(".cuboid")))
        .as("root, four lock files and one segment for each table")
        .hasSize(7);
  }

  private int writeUntilKilled(int millis) throws Exception {
    Process writer = Folder.fork(KillTest.class, path);
    try (BufferedReader steps = writer.inputReader(UTF_8)) {
      String first = steps.readLine();
      assertThat(first).as("the writer's first step").isNotNull();
      Thread.sleep(millis);
      // Through its handle, which leaves the pipe open to be read to its end.
      writer.toHandle().destroyForcibly();
      writer.waitFor();
      return Integer.parseInt(steps.lines().reduce(first, (earlier, later) -> later));
    } finally {
      writer.destroyForcibly();
    }
  }

  private static int lastStep(Folder folder) throws SQLException {
    return Integer.parseInt(folder.lines("SELECT coalesce(max(step), 0) FROM t").get(0));
  }
}
