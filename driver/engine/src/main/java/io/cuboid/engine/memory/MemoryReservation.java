package io.cuboid.engine.memory;

import io.cuboid.spi.error.SqlState;

/** One operator's share of the {@link MemoryBudget}. Safe for any number of threads. */
public final class MemoryReservation implements AutoCloseable {
  private final MemoryBudget budget;
  private long held;

  public MemoryReservation(MemoryBudget budget) {
    this.budget = budget;
  }

  /**
   * Resizes to {@code bytes} in all. If that is refused, it changes nothing and returns false, and
   * the caller should spill.
   */
  public synchronized boolean tryResize(long bytes) {
    boolean granted = budget.tryChange(held, bytes);
    if (granted) {
      held = bytes;
    }
    return granted;
  }

  /**
   * Resizes to {@code bytes} in all for data that cannot spill, or fails the query with a message
   * that names {@code what}.
   */
  public synchronized void require(long bytes, String what) {
    if (!budget.tryChangeUnspillable(held, bytes)) {
      throw SqlState.OUT_OF_MEMORY.error(
          "Out of memory: "
              + what
              + " must be held at once, and that takes at least "
              + (bytes >> 20)
              + " MB, more than is left of memory_limit ("
              + (budget.limit() >> 20)
              + " MB)");
    }
    held = bytes;
  }

  /** The same as {@link #tryResize} by a difference, which may be negative. */
  public synchronized boolean tryGrow(long bytes) {
    return tryResize(held + bytes);
  }

  synchronized void shrink(long bytes) {
    tryResize(Math.max(0, held - bytes));
  }

  /** Gives everything back. The reservation may be used again. */
  @Override
  public void close() {
    tryResize(0);
  }
}
