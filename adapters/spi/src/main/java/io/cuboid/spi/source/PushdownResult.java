package io.cuboid.spi.source;

import io.cuboid.spi.scan.ScanHandle;

/** A source's answer to the offer of a plan. */
public sealed interface PushdownResult {
  /** The retrieval gives just the plan's rows. */
  record Exact(ScanHandle handle) implements PushdownResult {}

  /** The plan ends in a filter, and the retrieval may let rows through that fail it. */
  record Superset(ScanHandle handle) implements PushdownResult {}

  /** The engine must do it. The reason completes "kept in Cuboid because ...". */
  record Declined(String reason) implements PushdownResult {}
}
