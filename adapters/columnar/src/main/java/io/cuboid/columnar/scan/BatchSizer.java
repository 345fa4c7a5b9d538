package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Takes a selection's rows in batches of at most {@link Batch#MAX_BYTES}. Only where the footer
 * leaves room for more than that does it look at the rows' lengths.
 */
final class BatchSizer {
  private final SelectionBitmap selection;
  private final List<ColumnReader> columns;
  private final long fixedBytes;

  /** The columns whose lengths are looked at in this row group. */
  private final List<ColumnReader> measured = new ArrayList<>();

  private long otherBytes;

  // Rows that were taken from the selection and measured, but not yet handed on.
  private int[] waiting = {};
  private long[] rowBytes = {};
  private int next;
  private int end;

  BatchSizer(SelectionBitmap selection, List<ColumnReader> columns) {
    this.selection = selection;
    this.columns = columns;
    fixedBytes = Batch.fixedBytes(columns.stream().map(ColumnReader::type).toList());
  }

  /** Starts on the row group that the columns are at. */
  void start(int batchRows) {
    next = 0;
    end = 0;
    measured.clear();
    otherBytes = fixedBytes;
    for (ColumnReader column : columns) {
      long longest = column.maxLength();
      if (longest > 0 && (otherBytes + longest) * batchRows > Batch.MAX_BYTES) {
        measured.add(column);
      } else {
        otherBytes += longest;
      }
    }
    if (waiting.length == 0 && (!measured.isEmpty() || fixedBytes * batchRows > Batch.MAX_BYTES)) {
      waiting = new int[batchRows];
      rowBytes = new long[batchRows];
    }
  }

  /** Moves the next batch's rows into {@code rows}, in order, and returns their number. */
  int take(int[] rows) {
    if (measured.isEmpty() && otherBytes * rows.length <= Batch.MAX_BYTES) {
      return selection.take(rows);
    }
    if (next == end) {
      measure(rows);
    }
    int count = 0;
    for (long bytes = 0; next < end && bytes < Batch.MAX_BYTES; next++) {
      bytes += rowBytes[next];
      rows[count++] = waiting[next];
    }
    return count;
  }

  private void measure(int[] lengths) {
    next = 0;
    end = selection.take(waiting);
    Arrays.fill(rowBytes, 0, end, otherBytes);
    for (int index = 0; end > 0 && index < measured.size(); index++) {
      measured.get(index).lengths(waiting, end, lengths);
      for (int i = 0; i < end; i++) {
        rowBytes[i] += lengths[i];
      }
    }
  }
}
