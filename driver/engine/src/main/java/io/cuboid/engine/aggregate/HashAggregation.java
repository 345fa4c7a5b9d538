package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.SpilledValues;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A parallel hash aggregation that can spill. Each worker fills a table of its own. Once that
 * outgrows the processor's cache or is refused memory, the worker turns to the {@link
 * ShardedGroupTable} that all share. At the end private tables merge into one; otherwise each shard
 * is a split, completed by the thread that reads it.
 */
final class HashAggregation {
  /** A hash table no longer fits the cache with as many groups as this many batches have rows. */
  private static final int BATCHES_THAT_FILL_THE_CACHE = 64;

  /** With fewer rows for each group, a private table costs more than it saves the shards. */
  private static final int ROWS_PER_GROUP_THAT_PAY = 4;

  private static final int GROUPS_ALWAYS_MERGED_SERIALLY = 1 << 15;

  private final OperatorContext context;
  private final GroupLayout layout;
  private final SpilledValues values;
  private final boolean keepsOrder;
  private final Map<Integer, LocalState> workers = new TreeMap<>();
  private @Nullable ShardedGroupTable shards;

  /** With {@code keepsOrder}, each group sees each worker's rows in their order. */
  HashAggregation(
      OperatorContext parent, GroupLayout layout, SpilledValues values, boolean keepsOrder) {
    context = parent.child();
    this.layout = layout;
    this.values = values;
    this.keepsOrder = keepsOrder;
  }

  /** One worker's private table, and its way of adding rows. */
  final class LocalState {
    private final MemoryReservation memory = context.reserve();
    private GroupTable table = new GroupTable(layout);
    private long rowsInTable;
    private boolean skipsTable;
    private long mostGroups;

    // Neither is there until the table has first been moved to the shards.
    private @Nullable ShardWriter writer;
    private @Nullable CodeGroups codeGroups;

    void add(Batch rows, GroupInput input) {
      if (codeGroups != null && !codeGroups.takes(rows)) {
        share();
      }
      if (writer != null && !keepsOrder && CodeGroups.suit(layout.keys(rows))) {
        addByCodes(rows, input);
      } else if (skipsTable) {
        writer().add(rows, input);
      } else if (!tryAdd(rows, input, (long) BATCHES_THAT_FILL_THE_CACHE * context.batchRows())) {
        skipsTable = rowsInTable < (long) ROWS_PER_GROUP_THAT_PAY * table.size();
        share();
        add(rows, input);
      }
    }

    /** A lower bound on the number of different groups seen so far. */
    long groupsSeen() {
      return writer == null ? table.size() : Math.max(mostGroups, shards().groupsSeen());
    }

    private boolean tryAdd(Batch rows, GroupInput input, long mostHashed) {
      if (!table.tryAdd(rows, input, mostHashed)) {
        return false;
      }
      rowsInTable += rows.size();
      if (table.tryReserve(memory, values)) {
        return true;
      }
      if (layout.keyCount() == 0) {
        table.require(memory);
      } else {
        skipsTable = rowsInTable < (long) ROWS_PER_GROUP_THAT_PAY * table.size();
        share();
      }
      return true;
    }

    private void addByCodes(Batch rows, GroupInput input) {
      if (codeGroups == null) {
        share();
        codeGroups = new CodeGroups(layout.keys(rows), layout);
      }
      codeGroups.add(rows, input);
      if (!memory.tryResize(codeGroups.neededBytes())) {
        share();
      }
    }

    /** Moves this worker's groups to the shards. */
    private void share() {
      ShardWriter into = writer();
      Consumer<Batch> taker =
          groups -> {
            context.check();
            into.add(groups, GroupInput.STATES);
          };
      if (codeGroups != null) {
        codeGroups.forEachBatch(context.batchRows(), taker);
        codeGroups = null;
      }
      mostGroups = Math.max(mostGroups, table.size());
      table.forEachBatch(context.batchRows(), taker);
      empty();
    }

    private void empty() {
      table = new GroupTable(layout);
      rowsInTable = 0;
      memory.close();
    }

    private ShardWriter writer() {
      if (writer == null) {
        writer = new ShardWriter(context, layout, shards());
      }
      return writer;
    }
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
    if (isWorthMergingSerially(all)) {
      for (int i = 1; i < all.size() && shards == null; i++) {
        all.get(i).table.forEachBatch(context.batchRows(), groups -> merge(groups, first));
        all.get(i).empty();
      }
    }
    if (shards == null && all.stream().skip(1).allMatch(other -> other.rowsInTable == 0)) {
      return inSplits(first.table.size());
    }
    PipelineWorkers.run(
        all.size(),
        context,
        number -> {
          all.get(number).share();
          all.get(number).writer().close();
        });
    return new OperatorOutput(
        ShardedGroupTable.SHARDS,
        context.threads(),
        () -> new ShardCursor(context, layout, values, shards()),
        this::release);
  }

  /** Moving a group through the shards, in parallel, costs a few times as much as merging it. */
  private static boolean isWorthMergingSerially(List<LocalState> all) {
    long others = all.stream().skip(1).mapToLong(worker -> worker.table.size()).sum();
    return others <= Math.max(GROUPS_ALWAYS_MERGED_SERIALLY, 2L * all.get(0).table.size());
  }

  private void merge(Batch groups, LocalState into) {
    context.check();
    into.tryAdd(groups, GroupInput.STATES, Long.MAX_VALUE);
  }

  private synchronized ShardedGroupTable shards() {
    if (shards == null) {
      shards = new ShardedGroupTable(context, layout, values);
    }
    return shards;
  }

  private void release() {
    shards = null;
    workers.clear();
    context.close();
  }

  private OperatorOutput inSplits(int size) {
    long step = (long) context.batchRows() * OperatorContext.BATCHES_PER_SPLIT;
    OperatorOutput splits =
        OperatorOutput.of(
            (int) ((size + step - 1) / step),
            context.threads(),
            split ->
                worker(0)
                    .table
                    .read(
                        (int) (split * step),
                        (int) Math.min(size, (split + 1) * step),
                        context.batchRows()));
    return new OperatorOutput(splits.count(), splits.workers(), splits.cursors(), this::release);
  }
}
