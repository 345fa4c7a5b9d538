package io.cuboid.engine;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.source.ScanListener;

/**
 * How one query runs.
 *
 * @param threads the workers of each pipeline, unless its scan has the hint {@code parallel(n)}
 * @param batchRows the most rows that a batch may hold
 */
public record ExecutionOptions(
    int threads, int batchRows, Cancellation cancellation, ScanListener watcher) {
  /** Enough rows to hide the cost of a call, and few enough to stay in the processor's cache. */
  public static final int DEFAULT_BATCH_ROWS = 2048;

  public ExecutionOptions {
    if (threads < 1 || batchRows < 1) {
      throw new IllegalArgumentException("A run needs a thread, and a batch a row");
    }
  }

  public ExecutionOptions(int threads, int batchRows, Cancellation cancellation) {
    this(threads, batchRows, cancellation, ScanListener.NONE);
  }
}
