package io.cuboid.columnar;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.cuboid.columnar.segment.StoreFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The store's files, and every change to them. Only the holder of a {@link WriteLock} changes any.
 *
 * <ul>
 *   <li>Renaming a new root into place is the only commit.
 *   <li>Whatever fails after that rename is a warning, never an error.
 *   <li>A root names only files that were durable before that rename.
 *   <li>A data file's name is never used again, and its bytes never change.
 *   <li>A file is removed only once a durable root does without it.
 *   <li>A root exists before any segment does, so segments without one are damage, not litter.
 * </ul>
 */
record StoreFolder(Path path) {

  private static final String NEXT_ROOT = "root.next";
  private static final String DATA_FILES = "*.{segment,deleted,secret}";

  Path rootFile() {
    return path.resolve("root");
  }

  /** The root file's bytes, unless nothing was ever written. */
  Optional<byte[]> readRoot() throws IOException {
    try {
      return Optional.of(Files.readAllBytes(rootFile()));
    } catch (NoSuchFileException e) {
      if (list(DATA_FILES).isEmpty()) {
        return Optional.empty();
      }
      if (Files.exists(rootFile())) {
        return readRoot(); // The first writer made the root in the meantime.
      }
      throw StoreFormat.damaged(path, "it has segments but no root file");
    }
  }

  void create() throws IOException {
    if (!Files.isDirectory(path)) {
      Path parent = path.toAbsolutePath().getParent();
      if (parent != null && !Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      Files.createDirectories(path, FileModes.ofDirectory(path));
      sync(path.resolve(".."));
    }
  }

  /** Writes the root of a store that has none, and fails unless that is durable. */
  void initialize(Root root) throws IOException {
    rename(writeNext(root), rootFile());
  }

  /** Commits a root, and returns any warning. If this throws, the old root stands. */
  List<String> commit(Root root) throws IOException {
    return commitRename(writeNext(root), rootFile());
  }

  private Path writeNext(Root root) throws IOException {
    write(NEXT_ROOT, ByteBuffer.wrap(root.encode()));
    sync(path);
    return path.resolve(NEXT_ROOT);
  }

  static String newSegmentName() {
    return UUID.randomUUID() + ".segment";
  }

  static String newDeletedName() {
    return UUID.randomUUID() + ".deleted";
  }

  static String newSecretName() {
    return UUID.randomUUID() + ".secret";
  }

  /** Writes a whole file and syncs it. */
  void write(String name, ByteBuffer bytes) throws IOException {
    write(name, bytes, FileModes.ofFileIn(path));
  }

  void writeSecret(String name, ByteBuffer bytes) throws IOException {
    write(name, bytes, FileModes.ofSecretIn(path));
  }

  private void write(String name, ByteBuffer bytes, FileAttribute<?>[] mode) throws IOException {
    try (FileChannel file =
        FileModes.open(path.resolve(name), Set.of(CREATE, TRUNCATE_EXISTING, WRITE), mode)) {
      while (bytes.hasRemaining()) {
        file.write(bytes);
      }
      file.force(true);
    }
  }

  FileChannel createSegment(String name) throws IOException {
    return FileModes.open(path.resolve(name), Set.of(CREATE_NEW, WRITE), FileModes.ofFileIn(path));
  }

  /** Removes the files that were replaced, rolled back or left by a crash. */
  void removeUnused(Root current) throws IOException {
    Set<String> used = current.files().collect(Collectors.toSet());
    List<Path> unused = list(DATA_FILES);
    unused.removeIf(file -> used.contains(file.getFileName().toString()));
    if (!unused.isEmpty()) {
      sync(path);
    }
    for (Path file : unused) {
      try {
        Files.delete(file);
      } catch (IOException stillMapped) {
        // Windows keeps a file that a reader has mapped. A later write removes it.
      }
    }
  }

  /** Renames a finished store into place, with the same guarantees as {@link #commit}. */
  List<String> renameTo(Path target) throws IOException {
    return commitRename(path, target);
  }

  /** Removes a temporary store that no other process uses. */
  void delete() throws IOException {
    for (Path file : list("*")) {
      Files.delete(file);
    }
    Files.deleteIfExists(path);
  }

  List<Path> list(String glob) throws IOException {
    List<Path> files = new ArrayList<>();
    if (Files.isDirectory(path)) {
      try (DirectoryStream<Path> listing = Files.newDirectoryStream(path, glob)) {
        listing.forEach(files::add);
      }
    }
    return files;
  }

  /** Once the old name is gone, readers may have seen the new one, so there is no way back. */
  private static List<String> commitRename(Path from, Path to) throws IOException {
    try {
      rename(from, to);
      return List.of();
    } catch (IOException | RuntimeException | Error e) {
      if (!Files.notExists(from)) {
        throw e;
      }
      return List.of(
          "The change is stored, but the disk has not confirmed it, so a power cut may undo it: "
              + e);
    }
  }

  private static void rename(Path from, Path to) throws IOException {
    Files.move(from, to, ATOMIC_MOVE);
    sync(Objects.requireNonNull(to.toAbsolutePath().getParent()));
  }

  /** Makes a directory's entries durable. Windows journals them and cannot open a directory. */
  private static void sync(Path directory) throws IOException {
    if (FileModes.isPosix(directory)) {
      try (FileChannel channel = FileChannel.open(directory)) {
        channel.force(true);
      }
    }
  }
}
