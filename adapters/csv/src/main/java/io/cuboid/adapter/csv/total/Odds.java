package io.cuboid.adapter.csv.total;

/**
 * The thresholds for accepting rows as totals, and the weights of their labels, all as odds against
 * a chance match.
 */
final class Odds {
  /** The odds needed to accept totals that end the table. */
  static final double AT_THE_END = 500;

  /**
   * The odds needed for a last row that is the sum of all others, if those are at least {@link
   * #SEVERAL}.
   */
  static final double AS_THE_LAST_ROW = 150;

  static final int SEVERAL = 3;

  /**
   * The odds needed for totals that start the table. They are high, since a sorted table has its
   * largest row there.
   */
  static final double AT_THE_START = 50_000;

  /** The odds needed anywhere else, where chance has many more rows to try. */
  static final double ANYWHERE = 500_000;

  /**
   * The factor by which a label raises the odds if it is unlike the data's, or only sums have it,
   * and lowers them if data rows have it.
   */
  static final double TELLING_LABEL = 30;

  /**
   * What the odds of each further section are divided by, since it could have ended at any of its
   * rows.
   */
  private static final double FURTHER_SECTION_DISCOUNT = 10;

  private Odds() {}

  /**
   * The odds for a row labelled with a word for a total: enough for a real sum anywhere, and for a
   * copied or near one at the end.
   */
  static double withTotalWord(Section.Match match) {
    return match.odds() > 1 ? match.odds() * ANYWHERE : AT_THE_END;
  }

  /** The odds of some earlier totals and one more, together. */
  static double combined(double earlier, int earlierTotals, double next) {
    return earlierTotals == 0 ? next : earlier * Math.max(1, next / FURTHER_SECTION_DISCOUNT);
  }

  /**
   * The odds needed when {@code rowsAfter} rows of numbers follow the last total, as an average
   * may.
   */
  static double needed(long rowsAfter) {
    return Math.min(ANYWHERE, AT_THE_END * Math.pow(10, (double) rowsAfter));
  }
}
