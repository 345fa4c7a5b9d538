package io.cuboid.spi.scan;

import io.cuboid.spi.vector.Vector;

/**
 * What an operator tells its scan at run time about one column, which may spare the {@link Cursor}
 * some work.
 */
public sealed interface ScanHint {
  int column();

  /** The same hint about a column at another position. */
  ScanHint forColumn(int column);

  /** Only whether a value is NULL matters, so any other may stand in for one that is not. */
  record NullsOnly(int column) implements ScanHint {
    @Override
    public ScanHint forColumn(int other) {
      return new NullsOnly(other);
    }
  }

  /** Only a text's length matters, so ASCII text of that length may stand in for it. */
  record LengthOnly(int column, LengthUnit unit) implements ScanHint {
    @Override
    public ScanHint forColumn(int other) {
      return new LengthOnly(other, unit);
    }
  }

  /** Rows may be left out unless their value passes a top-N's bound. */
  record UpTo(int column, Bound bound) implements ScanHint {
    @Override
    public ScanHint forColumn(int other) {
      return new UpTo(other, bound);
    }
  }

  /**
   * Passes the values up to some point, in ascending or descending order, so that none between two
   * values passes unless one of those does. It tightens as the query runs, and is for the thread
   * that was given it.
   */
  interface Bound {
    /** Until it is set, every value passes. */
    boolean isSet();

    /** Writes the positions of the values that pass, and returns their number. */
    int select(Vector values, int[] passing);
  }
}
