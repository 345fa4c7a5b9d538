package io.cuboid.adapter.csv.total;

/**
 * The sum of one column over some rows, and how unlikely it is that an ordinary value equals it by
 * chance.
 */
final class ColumnSum {
  /** How many addends are used to find the values' common step. More would only cost time. */
  private static final int ADDENDS_FOR_STEP = 8;

  private static final double FINEST_STEP = 1e-6;
  private static final double FLOATING_POINT_ERROR = 1e-11;

  /**
   * By the number of addends: the odds against one value of a column being as large as that many
   * others together.
   */
  private static final int[] SIZE_ODDS = {1, 1, 2, 6, 24, 50, 100};

  /** What the odds are divided by if a sum holds only within the rounding of its addends. */
  private static final int ROUNDING_DISCOUNT = 100;

  /**
   * The fraction of the sum by which a labelled total may differ from it, as after an edit by hand.
   */
  private static final double NEAR_SHARE = 0.1;

  private static final double ONE_SIGNED_SHARE = 0.7;

  private final double[] recent = new double[8];
  private double sum;
  private double sizes;
  private boolean rising = true;
  private long addends;
  private double largest;
  private double last;

  /**
   * The addends' greatest common divisor, in units of their last decimal place. A sum of 10 and 20
   * is no more surprising than one of 1 and 2.
   */
  private double divisor;

  void add(double value) {
    if (value == 0 || Double.isNaN(value)) {
      return;
    }
    sum += value;
    sizes += Math.abs(value);
    rising &= Math.abs(value) >= largest;
    largest = Math.max(largest, Math.abs(value));
    last = value;
    recent[(int) (addends % recent.length)] = Math.abs(value);
    if (addends++ < ADDENDS_FOR_STEP) {
      for (double other = Math.rint(Math.abs(value) / FINEST_STEP); other > 0; ) {
        double rest = divisor % other;
        divisor = other;
        other = rest;
      }
    }
  }

  /** How many values other than zero it has. */
  long addends() {
    return addends;
  }

  /**
   * The odds against a value equalling this sum by chance: 1 if the match is no evidence, and 0 if
   * it does not match.
   */
  double odds(double value) {
    double size = Math.abs(value);
    double miss = Math.abs(value - sum);
    boolean exact = miss <= FLOATING_POINT_ERROR * (size + largest);
    // Where the other addends cancel or are negligible, the sum is merely a repeat of one value.
    if (addends < 2 || isAddend(size)) {
      return exact ? 1 : 0;
    }
    double step = Math.max(Math.max(1, divisor) * FINEST_STEP, FLOATING_POINT_ERROR * largest);
    double odds = size / step * sizeOdds(size / step);
    boolean doubles = addends > 2 && Math.abs(value - 2 * last) <= step;
    if (exact) {
      return doubles || countsOn(value) ? 2 : Math.max(1, odds);
    }
    boolean rounded = miss <= step * Math.sqrt((double) addends) && size > step * ROUNDING_DISCOUNT;
    return rounded && !doubles ? Math.max(1, odds / ROUNDING_DISCOUNT) : 0;
  }

  /** Whether one of the latest addends, or the largest, has this size. */
  boolean isAddend(double size) {
    for (double addend : recent) {
      if (addend == size) {
        return true;
      }
    }
    return size == largest;
  }

  /**
   * The odds against an ordinary value being as large as the sum, which is {@code steps} times the
   * common step.
   */
  private double sizeOdds(double steps) {
    if (Math.abs(sum) < ONE_SIGNED_SHARE * sizes) {
      // Values that cancel each other keep the sum within their own range.
      return 1.0 / addends;
    }
    int odds = SIZE_ODDS[(int) Math.min(addends, rising ? 3 : SIZE_ODDS.length - 1)];
    // Among small counts, one that is several times the others is common.
    return Math.min(odds, Math.max(2, steps / 3));
  }

  /** Whether the value is the third of a series like 1, 2, 3. */
  boolean countsOn(double value) {
    return addends == 2 && Math.abs(value - 1.5 * last) <= FLOATING_POINT_ERROR * largest;
  }

  /** Whether the value is larger than each of several addends. */
  boolean isExceededBy(double value) {
    return addends > 1 && Math.abs(value) > largest;
  }

  boolean isNear(double value) {
    return isExceededBy(value) && Math.abs(value - sum) <= NEAR_SHARE * Math.abs(value);
  }

  /** Whether each addend was this value, as in a column of years. */
  boolean repeats(double value) {
    return value == last && value * addends == sum;
  }
}
