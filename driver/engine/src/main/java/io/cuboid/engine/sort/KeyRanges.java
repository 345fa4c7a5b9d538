package io.cuboid.engine.sort;

import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.memory.SpoolCursor;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts sorted runs at the same keys, so that each range can be merged by itself. Equal rows fall in
 * one range.
 */
final class KeyRanges {
  /** At most 4 MB, so that a worker can merge a whole range while it waits for the reader. */
  private static final int PAGES_PER_RANGE = 16;

  private final List<Spool> runs;
  private final List<SortColumn> keys;
  private final OperatorContext context;

  /** Where each page starts, in order. Each range but the first starts at one of these rows. */
  private final List<PageStart> starts = new ArrayList<>();

  private record PageStart(Spool run, int page) {
    Batch rows() {
      return run.page(page);
    }
  }

  /** The runs must be in memory. */
  KeyRanges(List<Spool> runs, List<SortColumn> keys, OperatorContext context) {
    this.runs = runs;
    this.keys = keys;
    this.context = context;
    for (Spool run : runs) {
      for (int page = 0; page < run.pageCount(); page++) {
        starts.add(new PageStart(run, page));
      }
    }
    starts.sort((a, b) -> SortColumn.compare(keys, a.rows(), 0, b.rows(), 0));
  }

  /** All rows in order, with a split for each range. */
  OperatorOutput merged() {
    int ranges = (starts.size() + PAGES_PER_RANGE - 1) / PAGES_PER_RANGE;
    return OperatorOutput.of(
        ranges,
        context.threads(),
        range ->
            new RunMerger(
                runs.stream()
                    .map(run -> rows(run, rowsBefore(run, range), rowsBefore(run, range + 1)))
                    .toList(),
                runs.get(0).types(),
                keys,
                context.batchRows()));
  }

  private long rowsBefore(Spool run, int range) {
    if (range == 0 || range * PAGES_PER_RANGE >= starts.size()) {
      return range == 0 ? 0 : run.rows();
    }
    Batch first = starts.get(range * PAGES_PER_RANGE).rows();
    SpoolCursor cursor = new SpoolCursor(run);
    long low = 0;
    long high = run.rows();
    while (low < high) {
      long middle = (low + high) >>> 1;
      int row = cursor.seek(middle);
      if (SortColumn.compare(keys, cursor.page(), row, first, 0) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static OperatorOutput.Reader rows(Spool run, long from, long to) {
    return from == to
        ? () -> null
        : BatchReaders.ranges(
            run.pageOf(from),
            run.pageOf(to - 1) + 1,
            1,
            (index, unused) -> {
              Batch page = run.page(index);
              int start = (int) Math.max(0, from - run.firstRow(index));
              int end = (int) Math.min(page.size(), to - run.firstRow(index));
              return end - start == page.size() ? page : page.slice(start, end);
            });
  }
}
