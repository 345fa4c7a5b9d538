package io.cuboid.database.statement.query;

import io.cuboid.columnar.Store;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** A user's file, written under a hidden name beside it, so that it appears whole or not at all. */
final class AtomicFile implements AutoCloseable {
  private final Path target;
  private final Path draft;

  /** Refuses a place among any database's own files, however links lead there. */
  AtomicFile(Path path, Path ownStore) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw SqlState.BAD_ARGUMENT.error(path + " is a folder or a device, not a file");
    }
    Path folder = path.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder)) {
      throw SqlState.IO_ERROR.error("There is no folder " + folder);
    }
    target =
        Files.exists(path) ? path.toRealPath() : folder.toRealPath().resolve(path.getFileName());
    boolean inStore = Files.exists(ownStore) && target.startsWith(ownStore.toRealPath());
    for (Path part : target) {
      inStore |= part.toString().equalsIgnoreCase(Store.DIRECTORY);
    }
    if (inStore) {
      throw SqlState.BAD_ARGUMENT.error(
          "Cannot write %s: %s holds a database's own files".formatted(path, Store.DIRECTORY));
    }
    draft = target.resolveSibling("." + UUID.randomUUID() + ".part");
  }

  /** The caller closes the stream before it publishes. A private file stays private. */
  OutputStream open() throws IOException {
    Files.createFile(draft);
    PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (old != null && Files.exists(target)) {
      Files.setPosixFilePermissions(draft, old.readAttributes().permissions());
    }
    return Files.newOutputStream(draft);
  }

  void publish() throws IOException {
    try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(draft);
  }
}
