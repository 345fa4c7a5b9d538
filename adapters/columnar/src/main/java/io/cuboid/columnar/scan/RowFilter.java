package io.cuboid.columnar.scan;

/** A filter that cannot fail, so that a scan may apply the most selective first. */
interface RowFilter {
  /** An estimate of the fraction of rows that pass. */
  double share();

  /** Keeps, in place, at least the rows that pass, and returns their number. */
  int keep(int[] rows, int count);
}
