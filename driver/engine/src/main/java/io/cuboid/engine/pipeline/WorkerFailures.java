package io.cuboid.engine.pipeline;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;

/** Turns whatever a worker throws into a failure that can be shown to the user. */
final class WorkerFailures {
  private WorkerFailures() {}

  static CuboidException describe(Throwable thrown) {
    if (thrown instanceof CuboidException known) {
      return known;
    }
    if (thrown instanceof OutOfMemoryError) {
      return SqlState.OUT_OF_MEMORY.error(
          "The Java heap is full; lower memory_limit or threads, or give Java more memory", thrown);
    }
    if (thrown instanceof StackOverflowError) {
      return SqlState.LIMIT_EXCEEDED.error("The query is nested too deeply to run", thrown);
    }
    return SqlState.INTERNAL_ERROR.error(
        "Internal error while running the query: " + thrown, thrown);
  }
}
