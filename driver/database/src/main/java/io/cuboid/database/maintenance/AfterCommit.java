package io.cuboid.database.maintenance;

import io.cuboid.spi.error.CuboidException;
import java.util.List;
import java.util.function.Supplier;

/** Work that follows a commit. The change is stored by then, so a failure is only a warning. */
public final class AfterCommit {
  private AfterCommit() {}

  /**
   * Returns the work's own warnings, or one about its failure.
   *
   * @param what names the work, as in "merging the table's files"
   */
  public static List<String> attempt(String what, Supplier<List<String>> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      return List.of(
          "The change is stored, but "
              + what
              + " failed: "
              + (e instanceof CuboidException ? e.getMessage() : e));
    }
  }
}
