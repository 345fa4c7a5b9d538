package io.cuboid.examples.benchmark;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Repeats a piece of work to find its median time. The slower it is, the fewer runs it gets. */
final class Stopwatch {
  private static final int WARM_UP_RUNS = 10;
  private static final int MOST_TIMED_RUNS = 9;
  private static final int FEWEST_TIMED_RUNS = 3;

  /** After so long, the warm-up ends early, and so do the timed runs. */
  private static final double ENOUGH_MILLIS = 1_500;

  private final Race.Work setUp;
  private final Race.Work work;
  private final List<Double> timed = new ArrayList<>();
  private double warmUpMillis;

  Stopwatch(Race.Work work) {
    this(() -> {}, work);
  }

  /** {@code setUp} precedes each run of the work, and is not timed. */
  Stopwatch(Race.Work setUp, Race.Work work) {
    this.setUp = setUp;
    this.work = work;
  }

  static Race.Medians inTurn(Stopwatch first, Stopwatch second) throws SQLException {
    for (int run = 0; run < WARM_UP_RUNS; run++) {
      first.warmUp();
      second.warmUp();
    }
    for (int run = 0; run < MOST_TIMED_RUNS; run++) {
      first.time();
      second.time();
    }
    return new Race.Medians(first.median(), second.median());
  }

  void warmedUpFor(double millis) {
    warmUpMillis += millis;
  }

  private void warmUp() throws SQLException {
    if (warmUpMillis < ENOUGH_MILLIS) {
      warmedUpFor(runOnce());
    }
  }

  private void time() throws SQLException {
    if (timed.size() < FEWEST_TIMED_RUNS
        || timed.stream().mapToDouble(millis -> millis).sum() < ENOUGH_MILLIS) {
      timed.add(runOnce());
    }
  }

  private double runOnce() throws SQLException {
    setUp.run();
    return Race.millis(work);
  }

  private double median() {
    List<Double> sorted = timed.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
