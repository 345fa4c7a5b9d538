package io.cuboid.tck.storage;

import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A connection to a database's folder. */
final class Folder implements AutoCloseable {
  final Connection connection;

  Folder(Path path) throws SQLException {
    connection = DriverManager.getConnection("jdbc:cuboid:" + path);
  }

  void execute(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Each row's values, joined by a bar. */
  List<String> lines(String sql) throws SQLException {
    return Sql.rows(connection, sql);
  }

  /** Every stored table's definition and rows, every view's definition, and the schemas. */
  List<String> contents() throws SQLException {
    List<String> contents = new ArrayList<>();
    for (String table : lines("SELECT table_name FROM system.tables")) {
      contents.addAll(lines("SHOW CREATE TABLE " + table));
      contents.addAll(lines("SELECT * FROM " + table));
    }
    contents.addAll(lines("SELECT * FROM information_schema.views"));
    contents.addAll(lines("SHOW SCHEMAS"));
    return contents;
  }

  static List<String> contents(Path path) throws SQLException {
    try (Folder folder = new Folder(path)) {
      return folder.contents();
    }
  }

  static List<Path> files(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }

  static void copyFiles(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    for (Path file : files(from)) {
      Files.copy(file, to.resolve(file.getFileName()));
    }
  }

  /** Starts another JVM on this one's class path, with a small heap. */
  static Process fork(Class<?> main, Path path) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx256m",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName(),
            path.toString())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
