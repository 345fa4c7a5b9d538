package io.cuboid.examples.benchmark;

import io.cuboid.cli.demo.Customers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Matcher;

/** A tenth of {@code customer} as one CSV file, whose types each engine finds by itself. */
final class CsvWork {
  private static final int LOADS = 3;

  private CsvWork() {}

  static void run(Data data) throws SQLException, IOException {
    Data scratch =
        new Data(Files.createDirectories(data.folder().resolve("csv")), data.rows() / 10);
    Path file = scratch.folder().resolve("customer.csv");
    if (Files.notExists(file)) {
      Path part = scratch.folder().resolve("part");
      Customers.write(part, 1, scratch.rows());
      Files.move(part, file);
    }
    String size = String.format(Locale.ROOT, "%.2f GB of CSV", Files.size(file) / 1e9);
    String table = "read_csv(" + Data.literal(file) + ")";
    // DuckDB would read the amounts as doubles, whose sums are not exact.
    String peerTable = "read_csv(" + Data.literal(file) + ", types = {'balance': 'DECIMAL(18,2)'})";
    Race.Query wide = WideTableQuery.withHint("");
    Race.Query inPlace =
        new Race.Query(from(table, wide.cuboid()), from(peerTable, wide.duckDb()), false);
    Scoreboard scores = data.scoreboard();
    try (Race race = new Race(scratch, 2)) {
      scores.add(
          Score.speed(
              "The wide-table query on " + size + ", in place",
              race.time(inPlace),
              Score.Target.atLeast(1)));
      scores.add(
          Score.speed(
              "The same as the file's first query",
              onNewFile(file, race, inPlace),
              Score.Target.atLeast(0.8)));
      String create = "create or replace table customer as select * from ";
      Race.Query load = new Race.Query(create + table, create + peerTable, false);
      scores.add(
          Score.speed("Loading " + size, onNewFile(file, race, load), Score.Target.atLeast(1.2)));
      race.compare(wide);
      race.executeOnBoth("drop table customer");
    }
  }

  private static String from(String table, String sql) {
    return sql.replaceFirst("from\\s+customer", Matcher.quoteReplacement("from " + table));
  }

  /** A new modification time makes Cuboid forget what it knows of the file. */
  private static Race.Medians onNewFile(Path file, Race race, Race.Query work)
      throws SQLException, IOException {
    double[] cuboid = new double[LOADS];
    double[] duckDb = new double[LOADS];
    for (int run = 0; run < LOADS; run++) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
      cuboid[run] = race.executeOnCuboid(work.cuboid());
      duckDb[run] = race.executeOnDuckDb(work.duckDb());
    }
    return Race.Medians.of(cuboid, duckDb);
  }
}
