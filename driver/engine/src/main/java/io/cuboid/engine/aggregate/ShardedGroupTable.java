package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.AccumulatorInput;
import io.cuboid.engine.hash.HashPartitions;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The groups of an aggregation that has too many for the processor's cache, in one table (a shard)
 * for each hash partition, which all workers share. Rows are buffered until their shard has several
 * for each of its groups, so that its table is loaded into the cache once for many rows. When
 * memory is refused, a shard spills its groups to its partition on disk.
 */
final class ShardedGroupTable {
  private static final int WAITING_ROWS_PER_GROUP = 3;

  private final OperatorContext context;
  private final GroupLayout layout;
  private final HashPartitions partitions;
  private final MemoryReservation memory;
  private final List<Shard> shards;
  private final AtomicLong groups = new AtomicLong();

  ShardedGroupTable(OperatorContext context, GroupLayout layout, HashPartitions partitions) {
    this.context = context;
    this.layout = layout;
    this.partitions = partitions;
    memory = context.reserve();
    shards = partitions.spools().stream().map(Shard::new).toList();
  }

  /**
   * How buffered rows enter a table: added as input rows, or merged as partial states. Rows share a
   * buffer only if their steps are equal.
   */
  sealed interface Step {
    void apply(GroupTable table, Batch rows);
  }

  record Adding(Map<Integer, AccumulatorInput> mappings) implements Step {
    @Override
    public void apply(GroupTable table, Batch rows) {
      table.add(rows, mappings);
    }
  }

  record Merging() implements Step {
    @Override
    public void apply(GroupTable table, Batch partial) {
      table.merge(partial);
    }
  }

  /**
   * Partitions rows that start with the keys among the shards, where {@code step} will add them.
   */
  void add(Batch rows, Step step) {
    partitions.partition(rows, (part, shard) -> shards.get(shard).add(part, step));
  }

  long groupsInMemory() {
    return groups.get();
  }

  /**
   * Takes a shard's table if none of it has spilled and the reader has the memory; otherwise spills
   * the rest.
   */
  GroupTable take(int shard, MemoryReservation reader) {
    return shards.get(shard).take(reader);
  }

  private final class Shard {
    private final Spool overflow;
    private GroupTable table = new GroupTable(layout);
    private Step step = new Merging();

    /**
     * Its arrays are reused, since new ones would live long enough for the garbage collector to
     * copy them.
     */
    private @Nullable BatchBuilder waiting;

    private long reserved;

    Shard(Spool overflow) {
      this.overflow = overflow;
    }

    synchronized void add(Batch rows, Step next) {
      if (waiting == null || !next.equals(step)) {
        catchUp();
        step = next;
        waiting = new BatchBuilder(rows.columns().stream().map(Vector::type).toList(), 0);
      }
      waiting.appendAll(rows);
      if (waiting.size() > (long) WAITING_ROWS_PER_GROUP * table.size()) {
        catchUp();
      }
      // Only one shard for each thread grows at a time, so the others need no room to double.
      if (!tryResize(table.retainedBytes() + waiting.retainedBytes())) {
        catchUp();
        waiting = null;
        if (!tryResize(table.retainedBytes())) {
          spill();
        }
      }
    }

    synchronized GroupTable take(MemoryReservation reader) {
      catchUp();
      tryResize(0);
      if (overflow.rows() > 0 || !reader.tryResize(table.retainedBytes())) {
        spill();
      }
      return detach();
    }

    private void catchUp() {
      if (waiting == null) {
        return;
      }
      int before = table.size();
      Batch rows = waiting.build();
      forEach(rows.size(), rows::slice, batch -> step.apply(table, batch));
      groups.addAndGet(table.size() - before);
      waiting.clear();
    }

    private void spill() {
      GroupTable full = detach();
      forEach(full.size(), full::groups, page -> overflow.add(page, false));
    }

    private void forEach(
        int rows, BiFunction<Integer, Integer, Batch> ranges, Consumer<Batch> taker) {
      for (int from = 0; from < rows; from += context.batchRows()) {
        context.check();
        taker.accept(ranges.apply(from, Math.min(rows, from + context.batchRows())));
      }
    }

    private GroupTable detach() {
      GroupTable full = table;
      table = new GroupTable(layout);
      waiting = null;
      groups.addAndGet(-full.size());
      tryResize(0);
      return full;
    }

    private boolean tryResize(long bytes) {
      boolean granted = memory.tryGrow(bytes - reserved);
      reserved = granted ? bytes : reserved;
      return granted;
    }
  }
}
