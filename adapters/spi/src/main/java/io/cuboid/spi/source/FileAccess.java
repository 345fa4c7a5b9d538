package io.cuboid.spi.source;

import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;

/** Which files a statement may read or write. */
public record FileAccess(Optional<Path> boundary) {
  /** All that the process may. */
  public static final FileAccess ANY = new FileAccess(Optional.empty());

  /**
   * Those inside a folder, given by its real path, wherever links lead. Hidden ones are left out,
   * since the store and its secrets are among them.
   */
  public static FileAccess within(Path folder) {
    return new FileAccess(Optional.of(folder));
  }

  /** The path need not exist. */
  public boolean allows(Path path) {
    return boundary.isEmpty()
        || real(path.toAbsolutePath())
            .filter(real -> isVisibleIn(boundary.get(), real))
            .isPresent();
  }

  /** Returns the path. The error is the same whether or not something is there. */
  public Path require(Path path) {
    if (!allows(path)) {
      throw SqlState.DENIED.error(
          "A server without users reaches no file that is hidden or outside the database's folder; use the sql command, or create an admin with it and log in");
    }
    return path;
  }

  private static boolean isVisibleIn(Path folder, Path real) {
    return real.startsWith(folder)
        && IntStream.range(folder.getNameCount(), real.getNameCount())
            .noneMatch(at -> real.getName(at).toString().startsWith("."));
  }

  /** With the links followed in as much of it as exists. Empty for a link that leads nowhere. */
  private static Optional<Path> real(Path path) {
    Path existing = path;
    while (existing != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = existing.getParent();
    }
    if (existing == null) {
      return Optional.empty();
    }
    try {
      Path real = existing.toRealPath();
      for (int at = existing.getNameCount(); at < path.getNameCount(); at++) {
        real = real.resolve(path.getName(at));
      }
      return Optional.of(real);
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
