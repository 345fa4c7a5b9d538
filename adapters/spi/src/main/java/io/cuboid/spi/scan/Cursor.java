package io.cuboid.spi.scan;

import io.cuboid.spi.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's reader of {@link Splits}. It keeps its buffers from one split to the next. */
public interface Cursor extends AutoCloseable {
  /** Moves to a split, the previous one having been read to its end. Each is read at most once. */
  void start(int split);

  /**
   * The split's next batch, which is never empty and is valid until the next call; null at the end
   * of the split.
   */
  @Nullable Batch next();

  /**
   * May be called right after {@link #start}. Gives some statistics in place of the split's rows,
   * after which there is no {@link #next} batch; or null, if that would save no work.
   */
  default Statistic.@Nullable Summary summarize(List<Statistic> wanted) {
    return null;
  }

  /** Whether a run of neighbouring splits suits it better than taking turns with other cursors. */
  default boolean prefersNeighbours() {
    return false;
  }

  /**
   * May be called at any time. The hint holds from the next batch on, and ignoring it is always
   * right.
   */
  default void applyHint(ScanHint hint) {}

  /** Stops at once, even in the middle of a split. */
  @Override
  default void close() {}
}
