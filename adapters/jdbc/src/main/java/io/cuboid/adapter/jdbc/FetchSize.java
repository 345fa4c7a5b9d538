package io.cuboid.adapter.jdbc;

import io.cuboid.spi.vector.Batch;

/**
 * How many rows to ask for at a time from a driver that holds a whole fetch in memory. It starts
 * small, and grows to what fills a batch with rows as long as the longest of the last fetch.
 */
final class FetchSize {
  private static final int FIRST_ROWS = 4;
  private static final int GROWTH = 8;

  private final int maxRows;
  private int rows = FIRST_ROWS;
  private int read;
  private long longest;

  FetchSize(int maxRows) {
    this.maxRows = maxRows;
  }

  int rows() {
    return rows;
  }

  /**
   * Counts a row, and returns whether it ended a fetch, so that {@link #rows} is the next one's.
   */
  boolean count(long rowBytes) {
    longest = Math.max(longest, rowBytes);
    if (++read < rows) {
      return false;
    }
    long fitting = Math.max(1, Batch.MAX_BYTES / Math.max(1, longest));
    rows = (int) Math.min(fitting, Math.min(maxRows, rows * GROWTH));
    read = 0;
    longest = 0;
    return true;
  }
}
