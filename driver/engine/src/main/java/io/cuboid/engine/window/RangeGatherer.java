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
    for (long position = from; position < to; position++) {
      int row = cursor.seek(position);
      if (cursor.page() != page || count == rows.length) {
        flush();
        page = cursor.page();
      }
      groups[count] = group;
      rows[count++] = row;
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
