package io.cuboid.database.planning;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.plan.Plan;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;

/**
 * Notes whether a statement has looked at anything that changes without a commit: the clock, a
 * file, a source, a listing or a random value. If not, its plan holds for as long as the snapshot
 * does.
 */
public final class ReadSet {
  private volatile boolean seen;

  /** A clock that stands still, and whose every reading is noted. */
  public Clock clock(Instant now, ZoneId zone) {
    return new Clock() {
      @Override
      public Instant instant() {
        note();
        return now;
      }

      @Override
      public ZoneId getZone() {
        return zone;
      }

      @Override
      public Clock withZone(ZoneId other) {
        return clock(now, other);
      }
    };
  }

  /** Planning may read a plan's rows, and random ones would be others the next time. */
  public void consider(Plan plan) {
    if (!Plans.isDeterministic(plan)) {
      note();
    }
  }

  public boolean wereSeen() {
    return seen;
  }

  void note() {
    seen = true;
  }
}
