package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.AccumulatorInput;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.hash.HashPartitions;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A parallel hash aggregation that can spill. Each worker fills a table of its own, and empties it
 * into hash partitions on disk whenever memory runs short. A worker whose table outgrows the
 * processor's cache switches to the {@link ShardedGroupTable} that all share. At the end small
 * tables merge into one; otherwise each partition is a split, completed by the thread that reads
 * it.
 */
final class HashAggregation {
  private static final int PARTITION_BITS = 7;

  /**
   * A hash table is large, and no longer fits the processor's cache, once it has as many groups as
   * this many batches have rows. Rows bound for the shards are staged up to half that number, so
   * that they stay in the cache.
   */
  private static final int BATCHES_THAT_FILL_THE_CACHE = 64;

  private static final int MOST_GROUPS_TO_MERGE_SERIALLY = 1 << 15;
  private static final long SMALL_TABLE_BYTES = 1 << 20;

  /**
   * The most times that spilled groups are partitioned again. Only keys whose hashes collide at
   * every level get this deep.
   */
  private static final int DEEPEST_LEVEL = 12;

  private static final String ONE_GROUP = "the values that an aggregate keeps for one group";

  private final OperatorContext context;
  private final GroupLayout layout;
  private final Map<Integer, LocalState> workers = new TreeMap<>();
  private final HashPartitions partitions;
  private volatile boolean spilled;
  private @Nullable ShardedGroupTable shards;

  HashAggregation(OperatorContext parent, GroupLayout layout) {
    context = parent.child();
    this.layout = layout;
    partitions = partitions(0);
  }

  /** One worker's private table, and its way of adding rows. */
  final class LocalState {
    private final MemoryReservation memory = context.reserve();
    private GroupTable table = new GroupTable(layout);

    private boolean sharing;

    /** Rows that wait to be partitioned among the shards, and the mappings that read them. */
    private @Nullable BatchBuilder staged;

    private Map<Integer, AccumulatorInput> stagedFeeds = Map.of();

    void add(Batch rows, Map<Integer, AccumulatorInput> mappings) {
      if (sharing) {
        stage(rows, mappings);
        return;
      }
      table.add(rows, mappings);
      if (table.hashes() && table.size() > cacheRows()) {
        share();
      } else {
        account();
      }
    }

    void merge(Batch partial) {
      table.merge(partial);
      account();
    }

    /** A lower bound on the number of different groups seen so far. */
    long groupsInMemory() {
      return sharing ? shards().groupsInMemory() : table.size();
    }

    private void account() {
      if (memory.tryResize(table.neededBytes())) {
        return;
      }
      if (layout.keyCount() == 0) {
        memory.require(table.neededBytes(), ONE_GROUP);
      } else {
        spilled = true;
        spill(table, partitions);
        empty();
      }
    }

    private void empty() {
      table = new GroupTable(layout);
      staged = null;
      memory.close();
    }

    /** Moves all that this worker holds to the shards. */
    private void share() {
      sharing = true;
      dealStaged();
      table.forEachPiece(groups -> shards().add(groups, new ShardedGroupTable.Merging()));
      empty();
    }

    private void stage(Batch rows, Map<Integer, AccumulatorInput> mappings) {
      if (staged == null || !mappings.equals(stagedFeeds)) {
        dealStaged();
        staged = new BatchBuilder(rows.columns().stream().map(Vector::type).toList(), 0);
        stagedFeeds = mappings;
      }
      staged.appendAll(rows);
      if (!memory.tryResize(2 * staged.retainedBytes())) {
        share();
      } else if (staged.size() + context.batchRows() > cacheRows() / 2
          || Batches.flatBytes(staged.build()) >= HashPartitions.BYTES_PER_ADDITION) {
        dealStaged();
      }
    }

    private void dealStaged() {
      if (staged != null) {
        shards().add(staged.build(), new ShardedGroupTable.Adding(stagedFeeds));
        staged.clear();
      }
    }
  }

  private long cacheRows() {
    return (long) BATCHES_THAT_FILL_THE_CACHE * context.batchRows();
  }

  private synchronized ShardedGroupTable shards() {
    if (shards == null) {
      shards = new ShardedGroupTable(context, layout, partitions);
    }
    return shards;
  }

  synchronized LocalState worker(int number) {
    return workers.computeIfAbsent(number, unused -> new LocalState());
  }

  /**
   * Every group once, in the columns of the {@link GroupLayout}. Closing the output frees
   * everything.
   */
  OperatorOutput finish() {
    LocalState first = worker(0);
    List<LocalState> all = List.copyOf(workers.values());
    List<LocalState> others = all.subList(1, all.size());
    long otherGroups = others.stream().mapToLong(worker -> worker.table.size()).sum();
    if (!spilled && shards == null && otherGroups <= MOST_GROUPS_TO_MERGE_SERIALLY) {
      for (LocalState other : others) {
        OperatorOutput.Reader groups = read(other.table, 0, other.table.size());
        for (Batch batch = groups.next(); batch != null; batch = groups.next()) {
          context.check();
          first.merge(batch);
        }
        other.empty();
      }
      if (!spilled) {
        return inSplits(first.table);
      }
    }
    PipelineWorkers.run(all.size(), context, number -> all.get(number).share());
    return new OperatorOutput(
        partitions.spools().size(), context.threads(), PartitionCursor::new, this::release);
  }

  private void release() {
    shards = null;
    workers.clear();
    partitions.spools().forEach(Spool::close);
    context.close();
  }

  private OperatorOutput inSplits(GroupTable table) {
    int size = table.size();
    long step = (long) context.batchRows() * OperatorContext.BATCHES_PER_SPLIT;
    OperatorOutput splits =
        OperatorOutput.of(
            (int) ((size + step - 1) / step),
            context.threads(),
            split ->
                read(
                    worker(0).table,
                    (int) (split * step),
                    (int) Math.min(size, (split + 1) * step)));
    return new OperatorOutput(splits.count(), splits.workers(), splits.cursors(), this::release);
  }

  private OperatorOutput.Reader read(GroupTable table, int from, int to) {
    return BatchReaders.ranges(from, to, table.groupsPerBatch(context.batchRows()), table::groups);
  }

  private HashPartitions partitions(int level) {
    int[] keys = IntStream.range(0, layout.keyCount()).toArray();
    return new HashPartitions(context, layout.types(), keys, PARTITION_BITS, level);
  }

  private static void spill(GroupTable table, HashPartitions into) {
    table.forEachPiece(groups -> into.add(groups, false));
  }

  private record Part(Spool partials, int level) {}

  /** Merges one partition at a time, and cuts one that does not fit into smaller ones. */
  private final class PartitionCursor implements Cursor {
    private final MemoryReservation memory = context.reserve();
    private final Deque<Part> pending = new ArrayDeque<>();
    private OperatorOutput.Reader merged = () -> null;

    @Override
    public void start(int split) {
      GroupTable table = shards().take(split, memory);
      merged = read(table, 0, table.size());
      Spool overflow = partitions.spools().get(split);
      if (overflow.rows() > 0) {
        pending.push(new Part(overflow, 0));
      }
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = merged.next();
      while (batch == null) {
        merged = () -> null;
        memory.close();
        if (pending.isEmpty()) {
          return null;
        }
        load(pending.pop());
        batch = merged.next();
      }
      return batch;
    }

    private void load(Part part) {
      GroupTable table = new GroupTable(layout);
      HashPartitions finer = null;
      for (int page = 0; page < part.partials.pageCount(); page++) {
        context.check();
        table.merge(part.partials.page(page));
        if (memory.tryResize(table.neededBytes())) {
          continue;
        }
        if (part.level < DEEPEST_LEVEL && isWorthCutting(table)) {
          finer = finer != null ? finer : partitions(part.level + 1);
          spill(table, finer);
          table = new GroupTable(layout);
        } else {
          memory.require(table.neededBytes(), ONE_GROUP);
        }
      }
      part.partials.close();
      if (finer == null) {
        merged = read(table, 0, table.size());
      } else {
        spill(table, finer);
        finer.spools().stream()
            .filter(smaller -> smaller.rows() > 0)
            .forEach(smaller -> pending.push(new Part(smaller, part.level + 1)));
      }
    }

    private boolean isWorthCutting(GroupTable table) {
      return table.size() > context.batchRows()
          || (table.size() > 1 && table.neededBytes() > SMALL_TABLE_BYTES);
    }
  }
}
