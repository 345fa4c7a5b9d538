package io.cuboid.spi.function;

import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * An expression ready to run. It keeps buffers and per-dictionary results, so one thread owns it.
 */
public interface CompiledExpr {
  /** A value for each row, valid until the next call and for no longer than the batch. */
  Vector evaluate(Batch batch);

  /**
   * Like {@link #evaluate}, but null if several rows would build more text than a batch should
   * hold.
   */
  default @Nullable Vector evaluateIfSmall(Batch batch) {
    return evaluate(batch);
  }

  /**
   * Writes the positions of the rows for which a condition is true into {@code rows}, in order.
   *
   * @return how many there are
   */
  int select(Batch batch, int[] rows);
}
