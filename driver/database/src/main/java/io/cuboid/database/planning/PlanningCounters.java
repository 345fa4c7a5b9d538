package io.cuboid.database.planning;

import java.util.concurrent.atomic.LongAdder;

/**
 * How often a database's statements have been parsed, their queries bound and optimized, and the
 * definitions of cubes and rollups bound.
 */
public record PlanningCounters(
    LongAdder parsed, LongAdder bound, LongAdder optimized, LongAdder modelsBound) {
  public PlanningCounters() {
    this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
  }
}
