package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.vector.FlatVector;

/**
 * Applies a top-N's bound: skips row groups by their least and greatest values, and drops rows
 * before their other columns are read.
 */
final class TopNFilter {
  private final ColumnReader column;
  private final ScanHint.Bound bound;
  private final int[] passing;

  TopNFilter(ColumnReader column, ScanHint.Bound bound, int batchRows) {
    this.column = column;
    this.bound = bound;
    passing = new int[Math.max(3, batchRows)];
  }

  /** Text is dear to read, so it had better come after the scan's conditions. */
  boolean isCheap() {
    return column.type().layout() != Layout.BYTES;
  }

  /** Whether any row of the row group that the column is at may pass. */
  boolean mayPassAny() {
    FlatVector extremes = bound.isSet() ? column.extremes() : null;
    return extremes == null || bound.select(extremes, passing) > 0;
  }

  /** Keeps, in place, the rows that pass, and returns their number. */
  int keep(int[] rows, int count) {
    if (count == 0 || !bound.isSet()) {
      return count;
    }
    int kept = bound.select(column.read(rows, count), passing);
    for (int i = 0; i < kept; i++) {
      rows[i] = rows[passing[i]];
    }
    return kept;
  }
}
