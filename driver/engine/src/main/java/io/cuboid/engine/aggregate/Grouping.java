package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.Feed;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.hash.Partitions;
import io.cuboid.engine.memory.Reservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.Flow;
import io.cuboid.engine.pipeline.Readers;
import io.cuboid.engine.pipeline.Workers;
import io.cuboid.engine.pipeline.Workspace;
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
 * One aggregation by several workers. Each fills a table of its own, and empties it into hash
 * partitions on disk whenever memory runs short. A worker whose hash table outgrows the cache gives
 * it up for {@link Shards}. At the end small tables merge into one; otherwise each partition is a
 * split, completed by the thread that reads it.
 */
final class Grouping {
  private static final int PARTITION_BITS = 7;

  /** So many batches of groups make a table large. Half as many of rows are dealt at once. */
  private static final int BATCHES_THAT_FILL_THE_CACHE = 64;

  private static final int MOST_GROUPS_TO_MERGE_SERIALLY = 1 << 15;
  private static final long SMALL_TABLE_BYTES = 1 << 20;

  /** Only keys whose hashes collide at every level get this deep. */
  private static final int DEEPEST_LEVEL = 12;

  private static final String ONE_GROUP = "the values that an aggregate keeps for one group";

  private final Workspace workspace;
  private final GroupLayout layout;
  private final Map<Integer, Worker> workers = new TreeMap<>();
  private final Partitions partitions;
  private volatile boolean spilled;
  private @Nullable Shards shards;

  Grouping(Workspace parent, GroupLayout layout) {
    workspace = parent.child();
    this.layout = layout;
    partitions = partitions(0);
  }

  /** One worker's way in. */
  final class Worker {
    private final Reservation memory = workspace.reserve();
    private GroupTable table = new GroupTable(layout);

    private boolean sharing;

    /** Rows on their way to the shards, and the feeds that read them. */
    private @Nullable BatchBuilder staged;

    private Map<Integer, Feed> stagedFeeds = Map.of();

    void add(Batch rows, Map<Integer, Feed> feeds) {
      if (sharing) {
        stage(rows, feeds);
        return;
      }
      table.add(rows, feeds);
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

    /** At least so many different groups have been seen. */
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
      table.forEachPiece(groups -> shards().add(groups, new Shards.Merging()));
      empty();
    }

    private void stage(Batch rows, Map<Integer, Feed> feeds) {
      if (staged == null || !feeds.equals(stagedFeeds)) {
        dealStaged();
        staged = new BatchBuilder(rows.columns().stream().map(Vector::type).toList(), 0);
        stagedFeeds = feeds;
      }
      staged.appendAll(rows);
      if (!memory.tryResize(2 * staged.retainedBytes())) {
        share();
      } else if (staged.size() + workspace.batchRows() > cacheRows() / 2
          || Batches.flatBytes(staged.build()) >= Partitions.BYTES_PER_ADDITION) {
        dealStaged();
      }
    }

    private void dealStaged() {
      if (staged != null) {
        shards().add(staged.build(), new Shards.Adding(stagedFeeds));
        staged.clear();
      }
    }
  }

  private long cacheRows() {
    return (long) BATCHES_THAT_FILL_THE_CACHE * workspace.batchRows();
  }

  private synchronized Shards shards() {
    if (shards == null) {
      shards = new Shards(workspace, layout, partitions);
    }
    return shards;
  }

  synchronized Worker worker(int number) {
    return workers.computeIfAbsent(number, unused -> new Worker());
  }

  /** Every group once, in the layout's columns. Closing the flow frees everything. */
  Flow finish() {
    Worker first = worker(0);
    List<Worker> all = List.copyOf(workers.values());
    List<Worker> others = all.subList(1, all.size());
    long otherGroups = others.stream().mapToLong(worker -> worker.table.size()).sum();
    if (!spilled && shards == null && otherGroups <= MOST_GROUPS_TO_MERGE_SERIALLY) {
      for (Worker other : others) {
        Flow.Reader groups = read(other.table, 0, other.table.size());
        for (Batch batch = groups.next(); batch != null; batch = groups.next()) {
          workspace.check();
          first.merge(batch);
        }
        other.empty();
      }
      if (!spilled) {
        return inSplits(first.table);
      }
    }
    Workers.run(all.size(), workspace, number -> all.get(number).share());
    return new Flow(
        partitions.spools().size(), workspace.threads(), PartitionCursor::new, this::release);
  }

  private void release() {
    shards = null;
    workers.clear();
    partitions.spools().forEach(Spool::close);
    workspace.close();
  }

  private Flow inSplits(GroupTable table) {
    int size = table.size();
    long step = (long) workspace.batchRows() * Workspace.BATCHES_PER_SPLIT;
    Flow splits =
        Flow.of(
            (int) ((size + step - 1) / step),
            workspace.threads(),
            split ->
                read(
                    worker(0).table,
                    (int) (split * step),
                    (int) Math.min(size, (split + 1) * step)));
    return new Flow(splits.count(), splits.workers(), splits.cursors(), this::release);
  }

  private Flow.Reader read(GroupTable table, int from, int to) {
    return Readers.ranges(from, to, table.groupsPerBatch(workspace.batchRows()), table::groups);
  }

  private Partitions partitions(int level) {
    int[] keys = IntStream.range(0, layout.keyCount()).toArray();
    return new Partitions(workspace, layout.types(), keys, PARTITION_BITS, level);
  }

  private static void spill(GroupTable table, Partitions into) {
    table.forEachPiece(groups -> into.add(groups, false));
  }

  private record Part(Spool partials, int level) {}

  /** Merges one partition at a time, and cuts one that does not fit into smaller ones. */
  private final class PartitionCursor implements Cursor {
    private final Reservation memory = workspace.reserve();
    private final Deque<Part> pending = new ArrayDeque<>();
    private Flow.Reader merged = () -> null;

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
      Partitions finer = null;
      for (int page = 0; page < part.partials.pageCount(); page++) {
        workspace.check();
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
      return table.size() > workspace.batchRows()
          || (table.size() > 1 && table.neededBytes() > SMALL_TABLE_BYTES);
    }
  }
}
