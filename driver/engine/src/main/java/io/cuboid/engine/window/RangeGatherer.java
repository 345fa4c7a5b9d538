package io.cuboid.engine.window;

import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.memory.SpoolCursor;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** Collects ranges of a spool's rows, each for a group, and hands them on in order, in batches. */
final class RangeGatherer {
  private final SpoolCursor cursor;
  private final UnaryOperator<Batch> columns;
  private final BiConsumer<int[], Batch> consumer;
  private final OperatorContext context;
  private final int[] groups;
  private final int[] rows;
  private Batch page = new Batch(List.of(), 0);

  /** The position of the page's first row. */
  private long first;

  private int count;

  /** A gatherer of the {@code columns} that it takes from each page. */
  RangeGatherer(
      Spool spool,
      UnaryOperator<Batch> columns,
      BiConsumer<int[], Batch> consumer,
      OperatorContext context) {
    cursor = new SpoolCursor(spool);
    this.columns = columns;
    this.consumer = consumer;
    this.context = context;
    groups = new int[context.batchRows()];
    rows = new int[context.batchRows()];
  }

  void add(int group, long from, long to) {
    long position = from;
    while (position < to) {
      if (position < first || position >= first + page.size() || count == rows.length) {
        flush();
        first = position - cursor.seek(position);
        page = cursor.page();
      }
      int row = (int) (position - first);
      int length = (int) Math.min(to - position, Math.min(page.size() - row, rows.length - count));
      for (int i = 0; i < length; i++) {
        groups[count + i] = group;
        rows[count + i] = row + i;
      }
      count += length;
      position += length;
    }
  }

  void flush() {
    context.check();
    if (count > 0) {
      consumer.accept(groups, columns.apply(page).select(rows, count));
      count = 0;
    }
  }
}
