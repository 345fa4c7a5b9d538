package io.cuboid.examples.benchmark;

import io.cuboid.cli.demo.Customers;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Stream;

/** The table {@code customer}, stored by each engine under one folder. */
record Data(Path folder, int rows) {
  /** About 1 GB of CSV, which is all that lies on disk at a time. */
  private static final int ROWS_PER_FILE = 10_000_000;

  /** The gigabytes that customer took when it was alone. Written last, it marks a whole load. */
  private static final String SIZES = "sizes.properties";

  static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  Path cuboidFolder() {
    return folder.resolve("cuboid");
  }

  Path duckDbFile() {
    return folder.resolve("peer.duckdb");
  }

  /** The same tables with a tenth of the rows. */
  Data tenth() {
    return new Data(folder.resolveSibling(rows / 10 + "-rows"), rows / 10);
  }

  Scoreboard scoreboard() {
    return new Scoreboard(folder.resolve("scores.md"));
  }

  Connection cuboid(int threads) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("threads", Integer.toString(threads));
    properties.setProperty("create", "true");
    return DriverManager.getConnection("jdbc:cuboid:" + cuboidFolder(), properties);
  }

  Connection duckDb(int threads) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("threads", Integer.toString(threads));
    properties.setProperty("jdbc_stream_results", "true");
    return DriverManager.getConnection("jdbc:duckdb:" + duckDbFile(), properties);
  }

  /** Generates the rows and loads them into both engines, unless an earlier run did. */
  void load() throws SQLException, IOException {
    tenth().loadOnce();
    loadOnce();
    Properties sizes = new Properties();
    try (Reader in = Files.newBufferedReader(folder.resolve(SIZES))) {
      sizes.load(in);
    }
    double cuboid = Double.parseDouble(sizes.getProperty("cuboid"));
    double duckDb = Double.parseDouble(sizes.getProperty("duckdb"));
    scoreboard().add(Score.size("Size on disk", cuboid, duckDb, Score.Target.atLeast(0.8)));
  }

  private void loadOnce() throws SQLException, IOException {
    Path sizes = Files.createDirectories(folder).resolve(SIZES);
    if (Files.exists(sizes)) {
      System.out.println("  Using the tables in " + folder);
      return;
    }
    generateAndLoad();
    String customerAlone =
        "cuboid=" + gigabytes(cuboidFolder()) + "\nduckdb=" + gigabytes(duckDbFile());
    Connection connection = cuboid(2);
    try (Race race = new Race(connection, duckDb(2))) {
      race.executeOnBoth(Skewed.definition(connection));
    }
    Files.writeString(sizes, customerAlone);
  }

  private void generateAndLoad() throws SQLException, IOException {
    Path csv = folder.resolve("part.csv");
    String file = literal(csv);
    double cuboidMillis = 0;
    double duckDbMillis = 0;
    try (Race race = new Race(this, 2)) {
      race.executeOnBoth("CREATE OR REPLACE TABLE customer (" + Customers.COLUMNS + ")");
      for (long first = 1; first <= rows; first += ROWS_PER_FILE) {
        Customers.write(csv, (int) first, (int) Math.min(rows, first + ROWS_PER_FILE - 1));
        cuboidMillis +=
            race.executeOnCuboid("INSERT INTO customer SELECT * FROM read_csv(" + file + ")");
        duckDbMillis += race.executeOnDuckDb("COPY customer FROM " + file + " (HEADER)");
      }
    } finally {
      Files.deleteIfExists(csv);
    }
    Race.print(String.format("%,d rows from CSV", rows), cuboidMillis, duckDbMillis);
  }

  static double gigabytes(Path path) throws IOException {
    try (Stream<Path> files = Files.walk(path)) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum()
          / 1e9;
    }
  }
}
