package io.cuboid.server.postgres.wire;

import java.time.Duration;

/** The time by which something must have happened. A watchdog thread checks it now and then. */
public final class Deadline {
  private volatile long due;
  private volatile boolean set;

  public void set(Duration limit) {
    due = System.nanoTime() + limit.toNanos();
    set = true;
  }

  public void clear() {
    set = false;
  }

  public boolean hasPassed() {
    return set && System.nanoTime() - due > 0;
  }
}
