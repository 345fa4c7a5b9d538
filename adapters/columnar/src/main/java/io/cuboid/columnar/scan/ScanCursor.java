package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.BlockReader;
import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.LengthUnit;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.scan.Statistic;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's pass over row groups: choose the rows first, then read the output for just those.
 */
final class ScanCursor implements Cursor {
  private final TableScan scan;
  private final List<TableScan.Part> parts;
  private final ScanContext context;
  private final List<ColumnReader> columns;

  private final RowGroupFilter filter;
  private final SelectionBitmap selection = new SelectionBitmap();
  private final BatchSizer sizer;
  private final int[] rows;
  private final BitSet nullsOnly = new BitSet();

  /** By output, the unit in which only its length matters. */
  private final @Nullable LengthUnit[] lengthsOnly;

  private @Nullable BlockReader access;
  private @Nullable RowGroupSummarizer summarizer;
  private int groupRows;
  private @Nullable TopNFilter topN;

  ScanCursor(TableScan scan, List<TableScan.Part> parts, ScanContext context) {
    this.scan = scan;
    this.parts = parts;
    this.context = context;
    lengthsOnly = new LengthUnit[scan.outputs().size()];
    long dictionaryBytes = maxDictionaryBytes(scan);
    columns =
        scan.scan().fields().stream()
            .map(
                field ->
                    new ColumnReader(
                        scan.contents().slots().get(field),
                        scan.scan().table().columns().get(field).type(),
                        dictionaryBytes))
            .toList();
    List<JoinKeyFilter> keyFilters =
        scan.keys().stream()
            .map(keys -> new JoinKeyFilter(columns.get(keys.column()), keys.values()))
            .toList();
    filter = new RowGroupFilter(scan.conditions(), keyFilters, columns, context);
    sizer = new BatchSizer(selection, columns);
    rows = new int[context.batchRows()];
  }

  /** The large dictionaries that all threads of a scan hold decoded take an eighth of the heap. */
  private static long maxDictionaryBytes(TableScan scan) {
    long texts =
        scan.scan().columns().stream()
            .filter(column -> column.type().layout() == Layout.BYTES)
            .count();
    Runtime runtime = Runtime.getRuntime();
    return scan.scan().hints().external()
        ? 0
        : runtime.maxMemory() / 8 / runtime.availableProcessors() / Math.max(1, texts);
  }

  @Override
  public void start(int split) {
    TableScan.Part part = parts.get(split);
    if (access == null || access.segment() != part.file().segment()) {
      closeAccess();
      access = new BlockReader(part.file().segment(), scan.scan().hints().external());
    }
    for (ColumnReader column : columns) {
      column.moveTo(access, part.group(), part.firstRowId());
    }
    sizer.start(rows.length);
    groupRows = part.group().rows();
    selection.selectAll(groupRows);
    selection.remove(part.file().deleted(), RowIds.position(part.firstRowId()));
    if (topN == null || topN.mayPassAny()) {
      filter.narrow(selection);
    } else {
      selection.clear();
    }
  }

  @Override
  public @Nullable Batch next() {
    int passed = sizer.fill(rows, this::keep);
    if (passed == 0) {
      return null;
    }
    List<Vector> vectors = new ArrayList<>(scan.outputs().size());
    for (int output = 0; output < scan.outputs().size(); output++) {
      vectors.add(read(output, passed));
    }
    return new Batch(vectors, passed);
  }

  /** Keeps, in place, the rows that pass every filter, and returns their number. */
  private int keep(int[] candidates, int count) {
    context.cancellation().check();
    if (topN == null) {
      return filter.keep(candidates, count);
    }
    return topN.isCheap()
        ? filter.keep(candidates, topN.keep(candidates, count))
        : topN.keep(candidates, filter.keep(candidates, count));
  }

  private Vector read(int output, int count) {
    ColumnReader column = columns.get(scan.outputs().get(output));
    LengthUnit unit = lengthsOnly[output];
    if (nullsOnly.get(output)) {
      return column.readNulls(rows, count);
    }
    return unit == null ? column.read(rows, count) : column.readLengths(rows, count, unit);
  }

  @Override
  public Statistic.@Nullable Summary summarize(List<Statistic> wanted) {
    if (!filter.keepsAll()) {
      return null;
    }
    if (summarizer == null || !summarizer.gives(wanted)) {
      summarizer =
          new RowGroupSummarizer(wanted, output -> columns.get(scan.outputs().get(output)));
    }
    Statistic.Summary summary = summarizer.summarize(selection.count(), groupRows);
    if (summary != null) {
      selection.clear();
    }
    return summary;
  }

  /** Row groups of one segment share the work that is done for each value of a dictionary. */
  @Override
  public boolean prefersNeighbours() {
    return scan.start() == null;
  }

  @Override
  public void applyHint(ScanHint hint) {
    int column = scan.outputs().get(hint.column());
    if (hint instanceof ScanHint.UpTo upTo) {
      topN = new TopNFilter(columns.get(column), upTo.bound(), rows.length);
    } else if (hint instanceof ScanHint.NullsOnly) {
      nullsOnly.set(hint.column());
    } else if (hint instanceof ScanHint.LengthOnly length
        && Collections.frequency(scan.outputs(), column) == 1) {
      // Outputs of one column share its buffers, so they must all read it alike.
      lengthsOnly[hint.column()] = length.unit();
    }
  }

  @Override
  public void close() {
    columns.forEach(ColumnReader::close);
    closeAccess();
  }

  private void closeAccess() {
    if (access != null) {
      access.close();
    }
  }
}
