package io.cuboid.examples.benchmark;

import static java.util.Comparator.comparingDouble;

import io.cuboid.examples.benchmark.suite.Suite;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Times a suite's queries on both engines: all once in a new JVM, and then each one warm.
 *
 * @param mean the target for the geometric mean of DuckDB's time over Cuboid's
 * @param worst the target for the least of those ratios
 * @param size the target for DuckDB's size on disk over Cuboid's
 */
record SuiteRace(String title, SuiteData data, double mean, double worst, Score.Target size) {
  /** Shared equally by the warm-up and the timed runs of each query on each engine. */
  private static final double SUITE_MILLIS = 120_000;

  private static final Score.Target FIRST_OVER_WARM = Score.Target.atLeast(0.8);

  private record FirstRun(Suite.Query query, int rows, Race.Medians millis) {}

  private record Timing(String name, Race.Medians first, Race.Medians warm) {}

  /** A query that fails, or whose answers differ, fails the suite once the others are timed. */
  void run(Pattern names, Scoreboard scoreboard) throws IOException, SQLException {
    List<String> failures = new ArrayList<>();
    List<Timing> timings = new ArrayList<>();
    try (Connection cuboid = data.stored().cuboid(2);
        Connection duckDb = data.stored().duckDb(2)) {
      List<Suite.Query> queries = data.suite().queries(duckDb);
      List<FirstRun> firstRuns = new ArrayList<>();
      for (Suite.Query query : queries) {
        try {
          if (names.matcher(query.name()).find()) {
            firstRuns.add(firstRun(query, cuboid, duckDb));
          }
        } catch (SQLException e) {
          System.out.println("  " + query.name() + " failed: " + e.getMessage());
          failures.add(query.name());
        }
      }
      for (FirstRun first : firstRuns) {
        timings.add(time(first, cuboid, duckDb, SUITE_MILLIS / 4 / queries.size()));
      }
    }
    if (!timings.isEmpty()) {
      score(timings, scoreboard);
    }
    if (!failures.isEmpty()) {
      scoreboard.add(
          Score.summary(title + ", queries that failed", failures.size(), Score.Target.atMost(0)));
      throw new IllegalStateException(title + " failed in " + failures);
    }
  }

  private static FirstRun firstRun(Suite.Query query, Connection cuboid, Connection duckDb)
      throws SQLException {
    long start = System.nanoTime();
    Answer ours = Answer.of(cuboid, query.sql());
    long middle = System.nanoTime();
    Answer theirs = Answer.of(duckDb, query.sql());
    long end = System.nanoTime();
    String difference = ours.difference(theirs).orElse(null);
    if (difference != null) {
      throw new SQLException("Cuboid's answer is not DuckDB's: " + difference);
    }
    return new FirstRun(
        query, ours.rows().size(), new Race.Medians((middle - start) / 1e6, (end - middle) / 1e6));
  }

  private static Timing time(
      FirstRun first, Connection cuboid, Connection duckDb, double stageMillis)
      throws SQLException {
    String sql = first.query.sql();
    Stopwatch ours = Stopwatch.brief(() -> Race.readAll(cuboid, sql), stageMillis);
    Stopwatch theirs = Stopwatch.brief(() -> Race.readAll(duckDb, sql), stageMillis);
    ours.warmedUpFor(first.millis.first());
    theirs.warmedUpFor(first.millis.second());
    Race.Medians warm = Stopwatch.inTurn(ours, theirs);
    System.out.printf(
        "  %-32s %,6d rows   warm %s   first %s%n",
        first.query.name(), first.rows, text(warm), text(first.millis));
    return new Timing(first.query.name(), first.millis, warm);
  }

  private static String text(Race.Medians millis) {
    return String.format(
        "Cuboid %,8.1f ms, DuckDB %,8.1f ms, ratio %5.2f",
        millis.first(), millis.second(), ratio(millis));
  }

  private void score(List<Timing> timings, Scoreboard scoreboard) throws IOException {
    double warm = geometricMean(timings, Timing::warm);
    double first = geometricMean(timings, Timing::first);
    Timing slowest = Collections.min(timings, comparingDouble(timing -> ratio(timing.warm)));
    List.of(
            Score.summary(
                title + ", geometric mean of " + timings.size(), warm, Score.Target.atLeast(mean)),
            Score.speed(
                title + ", the worst: " + slowest.name, slowest.warm, Score.Target.atLeast(worst)),
            Score.summary(title + ", geometric mean of first runs", first, Score.Target.NONE),
            Score.summary(title + ", that over the warm mean", first / warm, FIRST_OVER_WARM),
            Score.size(
                title + ", size on disk",
                Data.gigabytes(data.stored().cuboidFolder()),
                Data.gigabytes(data.stored().duckDbFile()),
                size))
        .forEach(scoreboard::add);
  }

  private static double geometricMean(List<Timing> timings, Function<Timing, Race.Medians> run) {
    return Math.exp(
        timings.stream()
            .mapToDouble(timing -> Math.log(ratio(run.apply(timing))))
            .average()
            .orElseThrow());
  }

  private static double ratio(Race.Medians millis) {
    return millis.second() / millis.first();
  }
}
