package io.cuboid.database.execution;

import java.util.concurrent.atomic.LongAdder;

/** How often the statements of a database's sessions have been parsed, bound and optimized. */
public record PlanningCounters(LongAdder parsed, LongAdder bound, LongAdder optimized) {
  public PlanningCounters() {
    this(new LongAdder(), new LongAdder(), new LongAdder());
  }
}
