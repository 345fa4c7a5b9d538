package io.cuboid.adapter.csv.total;

/** What labels and places weigh beside the arithmetic, as odds against chance. */
final class Odds {
  /** What it takes to believe in totals that end the table. */
  static final double AT_THE_END = 500;

  /** In a last row that is the sum of all others, if they are at least {@link #SEVERAL}. */
  static final double AS_THE_LAST_ROW = 150;

  static final int SEVERAL = 3;

  /** In totals that start it, since a sorted table has its largest row there. */
  static final double AT_THE_START = 50_000;

  /** And elsewhere, where chance has many more rows to try. */
  static final double ANYWHERE = 500_000;

  /** For a label that is unlike the data's, or that only sums have; against one that data has. */
  static final double TELLING_LABEL = 30;

  /** A further section could have ended at any of its rows. */
  private static final double FURTHER_SECTION_DISCOUNT = 10;

  private Odds() {}

  /** A word for a total settles a real sum anywhere, and a copied or near one at the end. */
  static double withTotalWord(Section.Match match) {
    return match.odds() > 1 ? match.odds() * ANYWHERE : AT_THE_END;
  }

  /** Of some totals and one more. */
  static double combined(double earlier, int earlierTotals, double next) {
    return earlierTotals == 0 ? next : earlier * Math.max(1, next / FURTHER_SECTION_DISCOUNT);
  }

  /** What it takes where rows of numbers follow the last total, as an average may. */
  static double needed(long rowsAfter) {
    return Math.min(ANYWHERE, AT_THE_END * Math.pow(10, (double) rowsAfter));
  }
}
