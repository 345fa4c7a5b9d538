package io.cuboid.tck.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Fails chosen changes to a store's directory, and knows what a power cut would leave of it. */
final class FaultyDisk {
  /** Which unsynced names survive a power cut. Unsynced bytes never do. */
  enum Names {
    NONE,
    ALL,
    ONLY_THE_ROOT
  }

  /** How the chosen operation fails. */
  enum Fault {
    FULL_ONCE,
    STAYS_FULL,
    /** Not the disk but the JVM fails, with an {@link Error}. */
    HEAP_FULL
  }

  private static final class File {
    byte[] synced = {};
  }

  private final Map<String, File> names = new HashMap<>();
  private final int failAt;
  private final Fault fault;
  private Map<String, File> syncedNames;
  private int operations;

  FaultyDisk(Path directory, int failAt, Fault fault) throws IOException {
    this.failAt = failAt;
    this.fault = fault;
    if (Files.exists(directory)) {
      for (Path file : Folder.files(directory)) {
        opened(file);
        synced(file);
      }
    }
    syncedNames = Map.copyOf(names);
  }

  boolean hasFailed() {
    return operations > failAt;
  }

  /** Called before each change. */
  void attempt() throws IOException {
    int number = operations++;
    if (number == failAt && fault == Fault.HEAP_FULL) {
      throw new OutOfMemoryError("Java heap space");
    }
    if (number == failAt || (fault == Fault.STAYS_FULL && number > failAt)) {
      throw new IOException("No space left on device");
    }
  }

  void opened(Path file) {
    names.computeIfAbsent(name(file), name -> new File());
  }

  void synced(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      names.get(name(path)).synced = Files.readAllBytes(path);
    } else if (path.endsWith(".cuboid")) {
      syncedNames = Map.copyOf(names);
    }
  }

  void moved(Path from, Path to) {
    names.put(name(to), names.remove(name(from)));
  }

  void deleted(Path file) {
    names.remove(name(file));
  }

  /** Writes the directory as it would be after a power cut now. */
  void cutPower(Names surviving, Path directory) throws IOException {
    Map<String, File> left = new HashMap<>(surviving == Names.ALL ? names : syncedNames);
    if (surviving == Names.ONLY_THE_ROOT && names.containsKey("root")) {
      left.put("root", names.get("root"));
    }
    Files.createDirectories(directory);
    for (Map.Entry<String, File> file : left.entrySet()) {
      Files.write(directory.resolve(file.getKey()), file.getValue().synced);
    }
  }

  private static String name(Path file) {
    return file.getFileName().toString();
  }
}
