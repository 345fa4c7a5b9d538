package io.cuboid.engine.sort;

import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One worker's part of a sort: it turns rows into sorted runs. For a top-N it keeps just the first
 * N rows. The last of those is a bound, past which later rows are dropped, by their scan if it
 * takes the hint.
 */
final class SortedRunBuilder implements PipelineWorkers.Sink {
  /**
   * The most rows in one run, which keeps each step of a sort short enough for a prompt
   * cancellation.
   */
  private static final int MOST_ROWS = 1 << 22;

  private final OperatorContext context;
  private final List<Type> types;
  private final List<SortColumn> keys;
  private final long limit;
  private final Consumer<Spool> runs;
  private final MemoryReservation memory;
  private final long[] prefixes;
  private final int[] survivors;
  private BatchBuilder buffer;
  private @Nullable Batch bound;
  private long boundPrefix;
  private Consumer<ScanHint> input = unused -> {};

  SortedRunBuilder(
      OperatorContext context,
      List<Type> types,
      List<SortColumn> keys,
      long limit,
      Consumer<Spool> runs) {
    this.context = context;
    this.types = types;
    this.keys = keys;
    this.limit = limit;
    this.runs = runs;
    memory = context.reserve();
    prefixes = new long[context.batchRows()];
    survivors = new int[context.batchRows()];
    buffer = new BatchBuilder(types, 0);
  }

  @Override
  public void begin(Consumer<ScanHint> adviseInput) {
    input = adviseInput;
  }

  @Override
  public void accept(Batch batch) {
    int count = bound == null ? batch.size() : findRowsBefore(bound, batch);
    if (count == 0) {
      return;
    }
    buffer.appendAll(count == batch.size() ? batch : batch.select(survivors, count));
    if (buffer.size() / 2 >= limit) {
      Batch rows = buffer.build();
      Batch best = rows.select(sort(rows), (int) limit);
      buffer.clear();
      buffer.appendAll(best);
    }
    // Twice what is held, since the next batch may double the arrays.
    if (!memory.tryResize(
        2 * buffer.retainedBytes() + (long) RadixSorter.BYTES_PER_ROW * buffer.size())) {
      endRun(false);
    } else if (buffer.size() >= MOST_ROWS) {
      endRun(true);
    }
  }

  @Override
  public void finish() {
    if (buffer.size() > 0) {
      endRun(true);
    }
  }

  private int findRowsBefore(Batch last, Batch batch) {
    if (keys.isEmpty()) {
      return 0;
    }
    keys.get(0).prefixes(batch, prefixes);
    long most = boundPrefix;
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      if (prefixes[row] <= most
          && (prefixes[row] < most || SortColumn.compare(keys, batch, row, last, 0) < 0)) {
        survivors[count++] = row;
      }
    }
    return count;
  }

  /** The positions of some rows in order. If they fill a top-N, this also tightens its bound. */
  private int[] sort(Batch rows) {
    int[] order = RadixSorter.order(rows, keys, context.cancellation());
    if (order.length >= limit && !keys.isEmpty()) {
      bound = rows.select(new int[] {order[(int) limit - 1]}, 1);
      keys.get(0).prefixes(bound, prefixes);
      boundPrefix = prefixes[0];
      keys.get(0).upTo(bound).ifPresent(input);
    }
    return order;
  }

  private void endRun(boolean mayKeep) {
    Batch rows = buffer.build();
    int[] order = sort(rows);
    int count = (int) Math.min(order.length, limit);
    Spool run = context.spool(types);
    OperatorOutput.Reader sorted =
        BatchReaders.selected(rows, order, 0, count, context.batchRows());
    for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
      context.check();
      run.add(batch, mayKeep);
    }
    runs.accept(run);
    buffer = new BatchBuilder(types, 0);
    memory.close();
  }
}
