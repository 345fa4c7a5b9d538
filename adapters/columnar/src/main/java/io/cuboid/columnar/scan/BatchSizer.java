package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Takes a selection's rows in batches of at most {@link Batch#MAX_BYTES}. Only where the footer
 * leaves room for more than that does it look at the rows' lengths. The few rows that a selective
 * filter leaves are gathered into larger batches, since each batch costs every operator above a
 * call.
 */
final class BatchSizer {
  /** The most batches of candidates to gather from, so that a LIMIT still ends a scan early. */
  private static final int MOST_GATHERED = 32;

  /** Keeps, in place, the rows that pass, and returns their number. */
  interface Filter {
    int keep(int[] rows, int count);
  }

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

  // Rows that passed the filter, but did not fit the last batch.
  private int[] surplus = {};
  private int surplusCount;

  BatchSizer(SelectionBitmap selection, List<ColumnReader> columns) {
    this.selection = selection;
    this.columns = columns;
    fixedBytes = Batch.fixedBytes(columns.stream().map(ColumnReader::type).toList());
  }

  /** Starts on the row group that the columns are at. */
  void start(int batchRows) {
    next = 0;
    end = 0;
    surplusCount = 0;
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

  /**
   * Moves the next batch of passing rows into {@code rows}, in order, and returns their number: 0
   * at the end.
   */
  int fill(int[] rows, Filter filter) {
    int count = surplusCount;
    System.arraycopy(surplus, 0, rows, 0, count);
    surplusCount = 0;
    for (int taken; count == 0 && (taken = take(rows)) > 0; ) {
      count = filter.keep(rows, taken);
    }
    return count > 0 && anyRowsFit(rows.length) ? gather(rows, count, filter) : count;
  }

  private int gather(int[] rows, int first, Filter filter) {
    surplus = surplus.length < rows.length ? new int[rows.length] : surplus;
    int count = first;
    for (int step = 1, taken;
        step < MOST_GATHERED && count <= rows.length / 3 && (taken = selection.take(surplus)) > 0;
        step++) {
      int passed = filter.keep(surplus, taken);
      if (count + passed > rows.length) {
        surplusCount = passed;
        break;
      }
      System.arraycopy(surplus, 0, rows, count, passed);
      count += passed;
    }
    return count;
  }

  private boolean anyRowsFit(int count) {
    return measured.isEmpty() && otherBytes * count <= Batch.MAX_BYTES;
  }

  private int take(int[] rows) {
    if (anyRowsFit(rows.length)) {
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
