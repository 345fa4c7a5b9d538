package io.cuboid.examples.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.stream.Stream;

/** A database that may be changed, and is removed afterwards. */
final class Scratch implements AutoCloseable {
  private final Data data;
  private final Connection connection;

  private Scratch(Data data) throws SQLException {
    this.data = data;
    connection = data.cuboid(2);
  }

  /** Starts with Cuboid's tables in {@code original}. */
  static Scratch copyOf(Data original, String name) throws IOException, SQLException {
    Data copy = cleared(original, name);
    try (Connection connection = original.cuboid(2)) {
      Race.execute(connection, "BACKUP TO " + Data.literal(copy.cuboidFolder()));
    }
    return new Scratch(copy);
  }

  static Scratch empty(Data parent, String name) throws IOException, SQLException {
    return new Scratch(cleared(parent, name));
  }

  /** An empty folder in the parent's. */
  static Data cleared(Data parent, String name) throws IOException {
    Path folder = parent.folder().resolve(name);
    remove(folder);
    return new Data(Files.createDirectories(folder), parent.rows());
  }

  Data data() {
    return data;
  }

  Path folder() {
    return data.cuboidFolder();
  }

  Connection connection() {
    return connection;
  }

  @Override
  public void close() throws SQLException, IOException {
    connection.close();
    remove(data.folder());
  }

  private static void remove(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
