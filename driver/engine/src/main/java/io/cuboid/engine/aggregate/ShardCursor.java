package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.SpilledValues;
import io.cuboid.engine.hash.HashPartitions;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Completes one shard at a time. It aggregates the rows that went to disk, and partitions those
 * whose groups do not fit in memory again.
 */
final class ShardCursor implements Cursor {
  /** Only keys whose hashes collide at every level are partitioned this often. */
  private static final int DEEPEST_LEVEL = 12;

  private static final long SMALL_TABLE_BYTES = 1 << 20;

  private record Part(List<ShardedGroupTable.Spilled> spilled, int level) {}

  private final OperatorContext context;
  private final GroupLayout layout;
  private final SpilledValues values;
  private final ShardedGroupTable shards;
  private final MemoryReservation memory;
  private final Deque<Part> pending = new ArrayDeque<>();
  private OperatorOutput.Reader groups = () -> null;

  ShardCursor(
      OperatorContext context, GroupLayout layout, SpilledValues values, ShardedGroupTable shards) {
    this.context = context;
    this.layout = layout;
    this.values = values;
    this.shards = shards;
    memory = context.reserve();
  }

  @Override
  public void start(int split) {
    ShardedGroupTable.Contents shard = shards.take(split, memory);
    read(shard.table());
    if (!shard.spilled().isEmpty()) {
      pending.push(new Part(shard.spilled(), 0));
    }
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = groups.next();
    while (batch == null) {
      groups = () -> null;
      memory.close();
      if (pending.isEmpty()) {
        return null;
      }
      load(pending.pop());
      batch = groups.next();
    }
    return batch;
  }

  private void read(GroupTable table) {
    groups = table.read(0, table.size(), context.batchRows());
  }

  private void load(Part part) {
    GroupTable table = new GroupTable(layout);
    HashPartitions finer = null;
    for (ShardedGroupTable.Spilled spilled : part.spilled) {
      for (int page = 0; page < spilled.rows().pageCount(); page++) {
        context.check();
        table.add(spilled.rows().page(page), spilled.input());
        if (table.tryReserve(memory, values)) {
          continue;
        }
        if (part.level < DEEPEST_LEVEL && isWorthCutting(table)) {
          finer = finer != null ? finer : partitions(part.level + 1);
          spill(table, finer);
          table = new GroupTable(layout);
        } else {
          table.require(memory);
        }
      }
      spilled.rows().close();
    }
    if (finer == null) {
      read(table);
      return;
    }
    spill(table, finer);
    for (Spool smaller : finer.spools()) {
      if (smaller.rows() > 0) {
        var states = new ShardedGroupTable.Spilled(GroupInput.STATES, smaller);
        pending.push(new Part(List.of(states), part.level + 1));
      }
    }
  }

  private boolean isWorthCutting(GroupTable table) {
    return table.size() > context.batchRows()
        || (table.size() > 1 && table.neededBytes() > SMALL_TABLE_BYTES);
  }

  private HashPartitions partitions(int level) {
    int[] keys = IntStream.range(0, layout.keyCount()).toArray();
    return new HashPartitions(context, layout.types(), keys, ShardedGroupTable.SHARD_BITS, level);
  }

  /** Takes the groups in pieces that are large enough to be worth partitioning. */
  private static void spill(GroupTable table, HashPartitions into) {
    int size = table.size();
    long fitting = size * HashPartitions.BYTES_PER_ADDITION / table.retainedBytes();
    int step = (int) Math.max(1, Math.min(size, fitting));
    for (int from = 0; from < size; from += step) {
      into.add(table.groups(from, Math.min(size, from + step)), false);
    }
  }
}
