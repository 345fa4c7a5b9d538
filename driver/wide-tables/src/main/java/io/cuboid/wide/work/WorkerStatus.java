package io.cuboid.wide.work;

import io.cuboid.columnar.FileModes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;

/**
 * What a wide table's thread is doing. Other processes read it from a file.
 *
 * @param asOf up to when the rows hold the source's changes, or 0; times are milliseconds since
 *     1970
 * @param error the last one, even if it has passed, or empty
 * @param errorAt when that one last arose
 * @param at when this was written
 */
public record WorkerStatus(String state, long asOf, String error, long errorAt, long at) {
  private static final String FILE = "status.json";

  /**
   * A status older than this is ignored, since a process that was killed leaves its file behind.
   */
  private static final Duration STALE = Duration.ofSeconds(5);

  public static Optional<WorkerStatus> in(Path folder) {
    try {
      return RecordJson.read(Files.readString(folder.resolve(FILE)), WorkerStatus.class)
          .filter(status -> System.currentTimeMillis() - status.at < STALE.toMillis());
    } catch (IOException none) {
      return Optional.empty();
    }
  }

  void writeIn(Path folder) throws IOException {
    Path next =
        Files.writeString(
            FileModes.createFile(folder.resolve(FILE + ".next")), RecordJson.write(this));
    Files.move(next, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
  }

  static void removeFrom(Path folder) throws IOException {
    Files.deleteIfExists(folder.resolve(FILE));
  }
}
