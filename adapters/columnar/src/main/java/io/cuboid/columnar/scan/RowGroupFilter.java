package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.scan.ScanContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Applies a scan's conditions and dynamic filters to each row group, each in the cheapest way that
 * its column's chunk allows: on the chunk's bounds, on bit slices, on codes, and last on decoded
 * values.
 */
final class RowGroupFilter {
  private final Map<Integer, CodeFilter> codeFilters = new LinkedHashMap<>();
  private final List<ValueFilter> valueFilters = new ArrayList<>();
  private final List<JoinKeyFilter> keyFilters;
  private final BitSliceMatcher slices = new BitSliceMatcher();

  // What is left to do for the current row group.
  private final BitSet settledColumns = new BitSet();
  private final List<CodeFilter> onSlices = new ArrayList<>();
  private final List<RowFilter> bySelectivity = new ArrayList<>();
  private final List<ValueFilter> onValues = new ArrayList<>();

  RowGroupFilter(
      List<Expr> conditions,
      List<JoinKeyFilter> keyFilters,
      List<ColumnReader> columns,
      ScanContext context) {
    this.keyFilters = keyFilters;

    Map<Integer, List<Expr>> byColumn = new LinkedHashMap<>();
    List<Expr> run = new ArrayList<>();
    for (Expr condition : conditions) {
      int column = ValueFilter.soleColumn(condition);
      if (column >= 0) {
        byColumn.computeIfAbsent(column, unused -> new ArrayList<>()).add(condition);
      }
      // Value filters keep the order in which they were written, since one may guard the next
      // against an error.
      if (!run.isEmpty() && (column < 0 || column != ValueFilter.soleColumn(run.get(0)))) {
        valueFilters.add(new ValueFilter(Expr.allOf(run), columns, context));
        run.clear();
      }
      run.add(condition);
    }
    if (!run.isEmpty()) {
      valueFilters.add(new ValueFilter(Expr.allOf(run), columns, context));
    }
    byColumn.forEach(
        (column, own) ->
            codeFilters.put(column, new CodeFilter(Expr.allOf(own), columns.get(column), context)));
  }

  /**
   * Starts on the row group that the columns are at, and drops the rows it can without decoding.
   */
  void narrow(SelectionBitmap selection) {
    if (!chooseFilters()) {
      selection.clear();
      return;
    }
    for (CodeFilter filter : onSlices) {
      selection.retain(slices.match(filter, selection.words()));
    }
    if (!bySelectivity.isEmpty()
        && bySelectivity.get(0) instanceof JoinKeyFilter first
        && first.narrowByRuns(selection)) {
      bySelectivity.remove(0);
    }
  }

  /** Whether narrowing has left no condition to {@link #keep}. */
  boolean keepsAll() {
    return bySelectivity.isEmpty() && onValues.isEmpty();
  }

  /** Keeps, in place, those of the narrowed rows that pass the remaining conditions. */
  int keep(int[] rows, int count) {
    int left = count;
    for (RowFilter filter : bySelectivity) {
      left = left == 0 ? 0 : filter.keep(rows, left);
    }
    for (ValueFilter filter : onValues) {
      left = left == 0 ? 0 : filter.keep(rows, left);
    }
    return left;
  }

  /** Returns false if no row can pass. */
  private boolean chooseFilters() {
    settledColumns.clear();
    onSlices.clear();
    bySelectivity.clear();
    onValues.clear();
    if (!keyFilters.stream().allMatch(JoinKeyFilter::start)) {
      return false;
    }
    bySelectivity.addAll(keyFilters);
    for (Map.Entry<Integer, CodeFilter> entry : codeFilters.entrySet()) {
      CodeFilter filter = entry.getValue();
      if (filter.prepare()) {
        settledColumns.set(entry.getKey());
        ChunkMatch coverage = filter.coverage();
        if (coverage == ChunkMatch.NONE) {
          return false;
        } else if (coverage == ChunkMatch.SOME) {
          if (filter.codes().packed().isSliced()) {
            onSlices.add(filter);
          } else {
            bySelectivity.add(filter);
          }
        }
      }
    }
    bySelectivity.sort(Comparator.comparingDouble(RowFilter::share));
    for (ValueFilter filter : valueFilters) {
      if (filter.soleColumn() < 0 || !settledColumns.get(filter.soleColumn())) {
        ChunkMatch coverage = filter.coverage();
        if (coverage == ChunkMatch.NONE) {
          return false;
        } else if (coverage == ChunkMatch.SOME) {
          onValues.add(filter);
        }
      }
    }
    return true;
  }
}
