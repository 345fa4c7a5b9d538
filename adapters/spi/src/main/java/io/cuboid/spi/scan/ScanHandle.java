package io.cuboid.spi.scan;

import java.util.List;
import java.util.Optional;

/** A source's prepared way of computing a plan that was pushed down to it. */
public interface ScanHandle {
  /** Lines for EXPLAIN, such as the exact text to be sent. Never a secret. */
  List<String> describe();

  /** Starts one run. The batches have the plan's columns and types. */
  Splits open(ScanContext context);

  /**
   * The same scan under a dynamic filter: it is free to leave out the rows whose value in a column
   * of the LONG or BYTES layout is NULL or not among the keys. Empty if that would save no work.
   */
  default Optional<ScanHandle> withKeyFilter(int column, KeySet keys) {
    return Optional.empty();
  }

  /**
   * The same scan for a top-N: it is free to give its splits in another order, starting with those
   * that have a column's least or greatest values.
   */
  default ScanHandle startingWith(int column, boolean greatest) {
    return this;
  }
}
