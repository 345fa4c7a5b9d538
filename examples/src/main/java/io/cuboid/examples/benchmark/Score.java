package io.cuboid.examples.benchmark;

import java.math.BigDecimal;
import java.util.Locale;

/**
 * A row of the final table: a figure, what it was made from, and its target.
 *
 * @param cuboid Cuboid's measure, with its unit, or empty
 * @param against what that is compared with, or empty
 */
record Score(String work, String cuboid, String against, double figure, Target target) {
  /** The range, ends included, in which a figure should lie. */
  record Target(double least, double most) {
    static final Target NONE = new Target(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    static Target atLeast(double least) {
      return new Target(least, NONE.most);
    }

    static Target atMost(double most) {
      return new Target(NONE.least, most);
    }

    String verdict(double figure) {
      if (equals(NONE)) {
        return "";
      }
      return figure >= least && figure <= most ? "met" : "missed";
    }

    String text() {
      if (equals(NONE)) {
        return "";
      }
      return Double.isFinite(least) ? "at least " + plain(least) : "at most " + plain(most);
    }

    private static String plain(double bound) {
      return BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    }
  }

  /** DuckDB's time over Cuboid's. */
  static Score speed(String work, Race.Medians cuboidAndDuckDb, Target target) {
    Race.Medians millis = cuboidAndDuckDb;
    return of(work, millis, millis.second() / millis.first(), target);
  }

  /** Cuboid's time over another, which comes second. */
  static Score cost(String work, Race.Medians millis, Target target) {
    return of(work, millis, millis.first() / millis.second(), target);
  }

  /** DuckDB's gigabytes over Cuboid's. */
  static Score size(String work, double cuboid, double duckDb, Target target) {
    return new Score(
        work,
        String.format(Locale.ROOT, "%.2f GB", cuboid),
        String.format(Locale.ROOT, "%.2f GB", duckDb),
        duckDb / cuboid,
        target);
  }

  /** A figure that sums up others, such as their mean. */
  static Score summary(String work, double figure, Target target) {
    return new Score(work, "", "", figure, target);
  }

  private static Score of(String work, Race.Medians millis, double figure, Target target) {
    return new Score(work, time(millis.first()), time(millis.second()), figure, target);
  }

  private static String time(double millis) {
    return String.format(
        Locale.ROOT, millis < 1 ? "%.2f ms" : millis < 100 ? "%.1f ms" : "%,.0f ms", millis);
  }

  String line() {
    return Scoreboard.line(
        work,
        cuboid,
        against,
        String.format(Locale.ROOT, "%.2f", figure),
        target.text(),
        target.verdict(figure));
  }
}
