package io.cuboid.examples.benchmark;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A JVM without flags that connects, reads one answer, and says so, as a user's program would. */
final class FirstAnswer {
  private FirstAnswer() {}

  /** The time from starting the process until it has read the last row. */
  static double millis(String url, String sql) throws IOException, InterruptedException {
    Path program = Files.createTempDirectory("first-answer");
    try {
      return millis(classPath(program), url, sql);
    } finally {
      try (Stream<Path> files = Files.walk(program)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }

  private static double millis(String classPath, String url, String sql)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                FirstAnswer.class.getName(),
                url,
                sql)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    boolean answered = process.getInputStream().read() >= 0;
    double millis = (System.nanoTime() - start) / 1e6;
    if (process.waitFor() != 0 || !answered) {
      throw new IllegalStateException(url + " gave no answer");
    }
    return millis;
  }

  /** The libraries and a copy of this class, without the examples and their functions in Java. */
  private static String classPath(Path program) throws IOException {
    String file = FirstAnswer.class.getName().replace('.', '/') + ".class";
    Path copy = program.resolve(file);
    Files.createDirectories(copy.getParent());
    try (InputStream bytes = FirstAnswer.class.getResourceAsStream("/" + file)) {
      Files.copy(bytes, copy);
    }
    Path examples =
        Path.of(
            URI.create(
                FirstAnswer.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    return Stream.concat(
            Stream.of(program.toString()),
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !Path.of(entry).toAbsolutePath().equals(examples)))
        .collect(Collectors.joining(File.pathSeparator));
  }

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(arguments[1])) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= columns; column++) {
          rows.getObject(column);
        }
      }
      System.out.println();
    }
  }
}
