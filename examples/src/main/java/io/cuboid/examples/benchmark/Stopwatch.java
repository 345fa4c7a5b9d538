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
  private final double enoughMillis;
  private final double mostMillis;
  private final List<Double> timed = new ArrayList<>();
  private double warmUpMillis;

  Stopwatch(Race.Work work) {
    this(() -> {}, work);
  }

  /** {@code setUp} precedes each run of the work, and is not timed. */
  Stopwatch(Race.Work setUp, Race.Work work) {
    this(setUp, work, ENOUGH_MILLIS, Double.POSITIVE_INFINITY);
  }

  private Stopwatch(Race.Work setUp, Race.Work work, double enoughMillis, double mostMillis) {
    this.setUp = setUp;
    this.work = work;
    this.enoughMillis = enoughMillis;
    this.mostMillis = mostMillis;
  }

  /** Has stages of at most {@code stageMillis}, and times much slower work only once or twice. */
  static Stopwatch brief(Race.Work work, double stageMillis) {
    double enough = Math.min(ENOUGH_MILLIS, stageMillis);
    return new Stopwatch(() -> {}, work, enough, 2 * enough);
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
    if (warmUpMillis < enoughMillis) {
      warmedUpFor(runOnce());
    }
  }

  private void time() throws SQLException {
    double spent = timed.stream().mapToDouble(millis -> millis).sum();
    if (spent < (timed.size() < FEWEST_TIMED_RUNS ? mostMillis : enoughMillis)) {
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
