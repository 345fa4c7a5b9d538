package io.cuboid.spi.source;

import io.cuboid.spi.scan.ScanHandle;

/** A source's answer when a plan is offered to it for pushdown. */
public sealed interface PushdownResult {
  /** The scan gives exactly the plan's rows. */
  record Exact(ScanHandle handle) implements PushdownResult {}

  /**
   * The plan ends in a filter, and the scan may let rows through that fail it, so the engine
   * filters again.
   */
  record Superset(ScanHandle handle) implements PushdownResult {}

  /** The engine must do it. The reason completes "kept in Cuboid because ...". */
  record Declined(String reason) implements PushdownResult {}
}
