package io.cuboid.examples.benchmark;

import io.cuboid.examples.benchmark.suite.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A suite's tables in one folder: as CSV files, in DuckDB and in Cuboid. Each of the three is made
 * if it is missing, under another name until it is whole.
 */
record SuiteData(Suite suite, double scale, Path folder) {
  Data stored() {
    return new Data(folder, 0);
  }

  void loadDuckDb() throws IOException, SQLException {
    if (Files.notExists(stored().duckDbFile())) {
      Path files = files();
      Data unfinished = unfinished();
      try (Connection connection = unfinished.duckDb(2)) {
        load("DuckDB", connection, files, "COPY %1$s FROM %2$s (DELIMITER '|', HEADER, QUOTE '')");
      }
      Files.move(unfinished.duckDbFile(), stored().duckDbFile());
      Files.delete(unfinished.folder());
    }
  }

  void loadCuboid() throws IOException, SQLException {
    if (Files.notExists(stored().cuboidFolder())) {
      Path files = files();
      Data unfinished = unfinished();
      try (Connection connection = unfinished.cuboid(2)) {
        load(
            "Cuboid",
            connection,
            files,
            "INSERT INTO %1$s SELECT * FROM read_csv(%2$s, delimiter => '|', quote => '',"
                + " trim => 'false', keep_totals => 'true', types => '%3$s')");
      }
      Files.move(unfinished.cuboidFolder(), stored().cuboidFolder());
      Files.delete(unfinished.folder());
    }
  }

  /** {@code insert} is a format of the table's name, its file and its columns. */
  private void load(String engine, Connection connection, Path files, String insert)
      throws IOException, SQLException {
    long start = System.nanoTime();
    for (Suite.Table table : suite.tables()) {
      Race.execute(connection, "CREATE TABLE " + table.name() + " (" + table.columns() + ")");
      Race.execute(
          connection,
          insert.formatted(table.name(), Data.literal(table.file(files)), table.columns()));
    }
    for (String view : suite.views()) {
      Race.execute(connection, view);
    }
    System.out.printf("  Loaded into %s in %.1f s%n", engine, (System.nanoTime() - start) / 1e9);
  }

  private Path files() throws IOException {
    Path files = folder.resolve("csv");
    if (Files.notExists(files)) {
      Path unfinished = unfinished().folder();
      suite.generate(scale, unfinished);
      Files.move(unfinished, files);
    }
    return files;
  }

  private Data unfinished() throws IOException {
    return Scratch.cleared(stored(), "unfinished");
  }
}
