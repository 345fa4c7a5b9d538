package io.cuboid.spi.scan;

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

  /**
   * Rows may be left out unless their value, in the LONG layout, is from {@code least} to {@code
   * most}, or is NULL while {@code orNull} is set. It replaces an earlier hint of this kind, and
   * {@code least} is never above {@code most}.
   */
  record Within(int column, long least, long most, boolean orNull) implements ScanHint {
    @Override
    public ScanHint forColumn(int other) {
      return new Within(other, least, most, orNull);
    }
  }
}
