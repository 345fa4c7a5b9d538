package io.cuboid.engine.window;

import io.cuboid.engine.hash.HashPartitions;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.List;
import java.util.stream.Stream;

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

  /** The buckets that have rows, once every sink has finished. */
  List<Spool> finish() {
    if (divided) {
      for (int page = 0; page < undivided.pageCount(); page++) {
        hashed.add(undivided.page(page), true);
      }
      undivided.close();
    }
    return Stream.concat(Stream.of(undivided), hashed.spools().stream())
        .filter(bucket -> bucket.rows() > 0)
        .toList();
  }
}
