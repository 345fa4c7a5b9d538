package io.cuboid.spi.source;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Splits;

/**
 * Is told as each scan of a source begins, on any thread, so that it can follow a statement's
 * progress.
 */
public interface ScanListener {
  ScanListener NONE = (accepted, splits) -> splits;

  /**
   * Returns a wrapper of the splits, which the query reads in their place. Only the original is
   * closed.
   */
  Splits watch(Plan accepted, Splits splits);
}
