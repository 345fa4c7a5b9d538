package io.cuboid.adapter.csv.total;

/**
 * A few figures of one column, cheap enough to keep for every cell. They show whether a large table
 * may end or start with a total, and so deserves a {@link TotalFinder}'s far slower pass.
 */
public final class ColumnTally {
  private static final double TOLERANCE = 1e-4;

  /** How many times the average a value must be to be suspected as a long section's total. */
  private static final int OUTLIER = 100;

  /**
   * The most values for which any outlier prompts the search. Many ordinary columns have one, and
   * the search must then be short.
   */
  private static final int FEW_VALUES = 50_000;

  private long count;
  private double sum;
  private double sizes;
  private double first;
  private double last;
  private double largest;
  private double sumAtMark;
  private long marks;
  private long markedSums;

  /** NaN counts as no value. */
  public void add(double value) {
    if (!Double.isNaN(value)) {
      if (count++ == 0) {
        first = value;
      }
      sum += value;
      sizes += Math.abs(value);
      last = value;
      if (value > largest) {
        largest = value;
      }
    }
  }

  /**
   * Notes that the latest value is labelled as a total. It is one if it sums the values since the
   * previous such label.
   */
  public void markLast() {
    double between = sum - last - sumAtMark;
    marks++;
    markedSums += last != 0 && Math.abs(between - last) <= TOLERANCE * Math.abs(last) ? 1 : 0;
    sumAtMark = sum;
  }

  /** Adds the rows that follow. */
  public void add(ColumnTally later) {
    first = count == 0 ? later.first : first;
    last = later.count == 0 ? last : later.last;
    count += later.count;
    marks += later.marks;
    markedSums += later.markedSums;
    sum += later.sum;
    sizes += later.sizes;
    largest = Math.max(largest, later.largest);
  }

  public boolean mayHoldTotal() {
    return count > TotalFinder.MAX_MULTIPLE + 1
        && (divides(first)
            || divides(last)
            || divides(largest)
            || isOutlier(last)
            || (markedSums > 0 && markedSums * 2 >= marks)
            || (count <= FEW_VALUES && (marks > 0 || isOutlier(largest))));
  }

  private boolean isOutlier(double value) {
    return Math.abs(value) * (double) count > OUTLIER * sizes;
  }

  private boolean divides(double value) {
    double times = Math.rint(sum / value);
    return times >= 2
        && times <= TotalFinder.MAX_MULTIPLE + 1
        && Math.abs(sum - times * value) <= TOLERANCE * Math.abs(sum);
  }
}
