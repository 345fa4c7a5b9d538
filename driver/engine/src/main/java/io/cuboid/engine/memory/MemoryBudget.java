package io.cuboid.engine.memory;

/**
 * The memory pool that all queries of an engine share. No operator waits for memory and none is
 * revoked: an operator that is refused spills its own data.
 */
public final class MemoryBudget {
  /**
   * The most bytes for one reservation. It keeps arrays far from Java's limit, and the time to grow
   * one far below a second.
   */
  private static final long MOST_FOR_ONE_HOLDER = 2L << 30;

  private static final long MOST_GUARANTEED = 1 << 20;
  private static final long GUARANTEED_IF_UNSPILLABLE = 16 << 20;

  private final long limit;
  private long used;

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public synchronized long used() {
    return used;
  }

  /**
   * Changes a reservation from {@code held} to {@code wanted} bytes, unless it should spill. It may
   * take two thirds of what the others leave, so the next operator finds room too. A small amount
   * is always granted, or a late operator would spill row by row.
   */
  synchronized boolean tryChange(long held, long wanted) {
    long available = Math.min(limit - used + held, 2 * MOST_FOR_ONE_HOLDER);
    long share = Math.min(available / 3 * 2, MOST_FOR_ONE_HOLDER);
    return change(held, wanted, Math.max(share, Math.min(limit / 16, MOST_GUARANTEED)));
  }

  /** Data that cannot spill may take all that is left. */
  synchronized boolean tryChangeUnspillable(long held, long wanted) {
    return change(held, wanted, Math.max(limit - used + held, GUARANTEED_IF_UNSPILLABLE));
  }

  private boolean change(long held, long wanted, long most) {
    boolean granted = wanted <= held || wanted <= most;
    if (granted) {
      used += wanted - held;
    }
    return granted;
  }
}
