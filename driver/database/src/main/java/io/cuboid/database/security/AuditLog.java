package io.cuboid.database.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.cuboid.columnar.FileModes;
import io.cuboid.columnar.Store;
import io.cuboid.database.catalog.StoredJson;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The record of logins, refusals and changes of rights: files of JSON lines, written outside of any
 * commit so that a login never waits for a load. Anyone can cause a failed login, so each kind of
 * event has a file of its own, and only changes are kept without a bound.
 */
public final class AuditLog {
  private static final long MAX_BYTES = 8 << 20;
  private static final int MAX_TEXT = 2_000;

  private final Path folder;

  /** What happened. */
  public enum Event {
    LOGIN,
    FAILED_LOGIN,
    REFUSAL,
    CHANGE
  }

  /** One line, with its time in milliseconds since 1970. */
  public record Entry(long at, Event event, String user, String client, String detail) {}

  public AuditLog(Path folder) {
    this.folder = folder;
  }

  /** Returns a warning if the entry could not be written, as in a read-only folder. */
  public synchronized List<String> record(Event event, String user, String client, String detail) {
    Entry entry = new Entry(System.currentTimeMillis(), event, cut(user), cut(client), cut(detail));
    Path file = file(event, "");
    try {
      Store.createDirectory(Objects.requireNonNull(folder.getParent()));
      FileModes.createDirectories(folder);
      if (event != Event.CHANGE && Files.exists(file) && Files.size(file) > MAX_BYTES) {
        Files.move(file, file(event, ".old"), REPLACE_EXISTING);
      }
      // The line break comes first, so that a line cut short by a crash cannot spoil the next.
      try (FileOutputStream out = new FileOutputStream(FileModes.createFile(file).toFile(), true)) {
        out.write(("\n" + StoredJson.write(entry)).getBytes(UTF_8));
        if (event == Event.CHANGE) {
          out.getFD().sync();
        }
      }
      return List.of();
    } catch (IOException e) {
      return List.of("The audit could not be written: " + e);
    }
  }

  /** The oldest first. */
  public synchronized List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (Event event : Event.values()) {
      Stream.of(file(event, ".old"), file(event, ""))
          .filter(Files::exists)
          .forEach(file -> read(file, entries));
    }
    entries.sort(Comparator.comparingLong(Entry::at));
    return entries;
  }

  private static void read(Path file, List<Entry> entries) {
    try {
      new String(Files.readAllBytes(file), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty())
          .flatMap(AuditLog::parse)
          .forEach(entries::add);
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error("Cannot read " + file + ": " + e, e);
    }
  }

  private static Stream<Entry> parse(String line) {
    try {
      return Stream.of(StoredJson.read(line, Entry.class));
    } catch (UncheckedIOException cutShort) {
      return Stream.empty();
    }
  }

  private Path file(Event event, String suffix) {
    return folder.resolve(Names.key(event.name()) + suffix + ".jsonl");
  }

  private static String cut(String text) {
    return text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text;
  }
}
