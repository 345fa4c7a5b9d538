package io.cuboid.engine.window;

import io.cuboid.engine.hash.HashPartitions;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Divides a window's input into buckets of whole partitions, by hash, so that each can be sorted
 * and computed by itself. Few rows make a single bucket.
 */
final class WindowBuckets {
  /** At ten million rows, 128 buckets are still sorted within the processor's cache. */
  private static final int BITS = 7;

  private final List<Type> types;
  private final OperatorContext context;
  private final HashPartitions hashed;

  /** The rows of workers that ended before any had enough to divide. */
  private final Spool undivided;

  private volatile boolean divided;

  WindowBuckets(List<Type> types, List<SortColumn> partition, OperatorContext context) {
    this.types = types;
    this.context = context;
    hashed =
        new HashPartitions(
            context, types, partition.stream().mapToInt(SortColumn::column).toArray(), BITS, 0);
    undivided = context.spool(types);
  }

  /** One worker's way in. */
  PipelineWorkers.Sink sink() {
    BatchBuilder buffer = new BatchBuilder(types, 0);
    MemoryReservation memory = context.reserve();
    return new PipelineWorkers.Sink() {
      @Override
      public void accept(Batch batch) {
        buffer.appendAll(batch);
        // Dividing takes a hash and a position for each row.
        long bytes = buffer.usedBytes() + (long) buffer.size() * (Long.BYTES + Integer.BYTES);
        if (bytes >= HashPartitions.BYTES_PER_ADDITION
            || buffer.size() >= (long) context.batchRows() << BITS
            || (!memory.tryResize(2 * bytes) && bytes >= Spool.PAGE_BYTES)) {
          divided = true;
          hashed.add(buffer.build(), true);
          buffer.clear();
        }
      }

      @Override
      public void finish() {
        Batch rows = buffer.build();
        if (divided
            || rows.size() > OperatorContext.BATCHES_PER_SPLIT / 2 * (long) context.batchRows()) {
          divided = true;
          hashed.add(rows, true);
        } else {
          OperatorOutput.Reader batches =
              BatchReaders.ranges(0, rows.size(), context.batchRows(), rows::slice);
          for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
            undivided.keep(batch);
          }
        }
        buffer.clear();
        memory.close();
      }
    };
  }

  /**
   * The buckets, once every sink has finished. Small ones are joined, since starting on a bucket
   * costs as much as computing a batch or two.
   */
  List<Operator> finish() {
    if (divided) {
      for (int page = 0; page < undivided.pageCount(); page++) {
        hashed.add(undivided.page(page), true);
      }
      undivided.close();
    }
    List<List<Spool>> buckets = new ArrayList<>();
    long enough = 8L * context.batchRows();
    long rows = enough;
    for (Spool part : divided ? hashed.spools() : List.of(undivided)) {
      if (part.rows() == 0) {
        continue;
      }
      if (rows >= enough) {
        buckets.add(new ArrayList<>());
        rows = 0;
      }
      buckets.get(buckets.size() - 1).add(part);
      rows += part.rows();
    }
    long total = buckets.stream().flatMap(List::stream).mapToLong(Spool::rows).sum();
    return buckets.stream().map(bucket -> readOnce(bucket, total)).toList();
  }

  /**
   * A bucket is sorted by its share of the threads, which is all of them for one huge partition.
   */
  private Operator readOnce(List<Spool> bucket, long totalRows) {
    List<OperatorOutput.Reader> splits = new ArrayList<>();
    int step = OperatorContext.BATCHES_PER_SPLIT;
    long rows = 0;
    for (Spool part : bucket) {
      rows += part.rows();
      for (int page = 0; page < part.pageCount(); page += step) {
        splits.add(BatchReaders.pages(part, page, Math.min(part.pageCount(), page + step)));
      }
    }
    int workers =
        rows < (long) step * context.batchRows()
            ? 1
            : (int) Math.max(1, Math.round((double) context.threads() * rows / totalRows));
    Supplier<Cursor> cursors = OperatorOutput.of(splits.size(), workers, splits::get).cursors();
    return unused ->
        new OperatorOutput(splits.size(), workers, cursors, () -> bucket.forEach(Spool::close));
  }
}
