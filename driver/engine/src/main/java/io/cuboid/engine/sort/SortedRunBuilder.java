package io.cuboid.engine.sort;

import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.List;
import java.util.function.Consumer;

/**
 * One worker's part of a sort: it turns rows into sorted runs. For a top-N it keeps just the first
 * N rows. The last of those tightens a bound that the workers share, past which later rows are
 * dropped, by their scan if it takes the hint.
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
  private final TopNBound bound;
  private final TopNBound.Tester tester;
  private final int[] survivors;
  private BatchBuilder buffer;

  SortedRunBuilder(
      OperatorContext context,
      List<Type> types,
      List<SortColumn> keys,
      long limit,
      TopNBound bound,
      Consumer<Spool> runs) {
    this.context = context;
    this.types = types;
    this.keys = keys;
    this.limit = limit;
    this.runs = runs;
    memory = context.reserve();
    this.bound = bound;
    tester = bound.new Tester();
    survivors = new int[context.batchRows()];
    buffer = new BatchBuilder(types, 0);
  }

  @Override
  public void begin(Consumer<ScanHint> input) {
    if (limit != Plan.Limit.ALL && !keys.isEmpty()) {
      input.accept(new ScanHint.UpTo(keys.get(0).column(), tester));
    }
  }

  @Override
  public void accept(Batch batch) {
    int count = tester.isSet() ? tester.selectRows(batch, survivors) : batch.size();
    if (count == 0) {
      return;
    }
    buffer.appendAll(count == batch.size() ? batch : batch.select(survivors, count));
    if (buffer.size() / (tester.isSet() || keys.isEmpty() ? 2 : 1) >= limit) {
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

  /** The positions of some rows in order. If they fill a top-N, this also tightens its bound. */
  private int[] sort(Batch rows) {
    int[] order = RadixSorter.order(rows, keys, context.cancellation());
    if (order.length >= limit && !keys.isEmpty()) {
      bound.tighten(rows, order[(int) limit - 1]);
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
