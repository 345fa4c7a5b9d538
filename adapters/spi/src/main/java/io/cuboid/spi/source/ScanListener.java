package io.cuboid.spi.source;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Splits;

/** Sees each read of a source begin, on any thread, so that it can follow a statement's work. */
public interface ScanListener {
  ScanListener NONE = (accepted, splits) -> splits;

  /** Returns the same rows, which the query then reads in place of these. Only these are closed. */
  Splits watch(Plan accepted, Splits splits);
}
