package io.cuboid.spi.scan;

import io.cuboid.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/** One thread's reader of {@link Splits}. It keeps its buffers from one part to the next. */
public interface Cursor extends AutoCloseable {
  /** Moves to a part, the last one having been read to its end. Each is read at most once. */
  void start(int split);

  /** The part's next rows, never none, lent until the next call; null at the end of the part. */
  @Nullable Batch next();

  /** Whether a run of neighbouring parts suits it better than taking turns with other cursors. */
  default boolean prefersNeighbours() {
    return false;
  }

  /** May come at any time. It holds from the next batch on, and ignoring it is always right. */
  default void applyHint(ScanHint hint) {}

  /** Stops at once, even in the middle of a part. */
  @Override
  default void close() {}
}
