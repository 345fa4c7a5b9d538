package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.SpilledValues;
import io.cuboid.engine.hash.KeyHasher;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of an aggregation that has too many for the processor's cache or for memory, in one
 * table (a shard) for each hash partition, which all workers share. Rows wait until their shard has
 * several for each of its groups, so that its table is loaded into the cache once for many rows.
 *
 * <p>A shard that is refused memory moves its groups to disk. Its later rows follow them there as
 * they are, since a table that holds few of the groups would seldom combine two.
 */
final class ShardedGroupTable {
  static final int SHARD_BITS = 7;
  static final int SHARDS = 1 << SHARD_BITS;

  private static final int WAITING_ROWS_PER_GROUP = 3;

  /**
   * A page that long values have stretched is not reused, since a writer holds one for each shard.
   */
  private static final int MOST_REUSED_PAGE_BYTES = 96 << 10;

  /** Rows on disk that have yet to be added to a table. */
  record Spilled(GroupInput input, Spool rows) {}

  /** All that a shard has: either a table or rows on disk, in their order. */
  record Contents(GroupTable table, List<Spilled> spilled) {}

  private final OperatorContext context;
  private final GroupLayout layout;
  private final SpilledValues values;
  private final MemoryReservation memory;
  private final List<Shard> shards;
  private final long seed = ThreadLocalRandom.current().nextLong();
  private final AtomicLong groups = new AtomicLong();

  ShardedGroupTable(OperatorContext context, GroupLayout layout, SpilledValues values) {
    this.context = context;
    this.layout = layout;
    this.values = values;
    memory = context.reserve();
    shards = Stream.generate(Shard::new).limit(SHARDS).toList();
  }

  /** Hashes keys for the shards' tables, in a way that whoever chooses the keys cannot foresee. */
  KeyHasher newHasher() {
    return new KeyHasher(seed);
  }

  /** Gives a page to a shard for good. */
  void add(int shard, RowPage page) {
    shards.get(shard).add(page);
  }

  /** Gives a page to a shard, and returns an empty one like it. */
  RowPage exchange(int shard, RowPage page) {
    List<Type> types = page.rows().columns().stream().map(Vector::type).toList();
    int rows = page.size();
    RowPage spare = shards.get(shard).add(page);
    return spare != null && spare.retainedBytes() <= MOST_REUSED_PAGE_BYTES
        ? spare
        : new RowPage(page.input(), types, rows);
  }

  /** A lower bound on the number of different groups. */
  long groupsSeen() {
    return groups.get();
  }

  /** Empties a shard. Its table spills unless the reader has the memory for it. */
  Contents take(int shard, MemoryReservation reader) {
    return shards.get(shard).take(reader);
  }

  private final class Shard {
    private final List<RowPage> waiting = new ArrayList<>();
    private final Deque<RowPage> spares = new ArrayDeque<>();
    private final List<Spilled> spilled = new ArrayList<>();
    private GroupTable table = new GroupTable(layout);
    private long waitingRows;
    private long rowsAdded;
    private long pageBytes;
    private long reserved;

    /** Returns an empty page for the same kind of input, if it has one. */
    synchronized @Nullable RowPage add(RowPage page) {
      context.check();
      if (!spilled.isEmpty()) {
        write(page.rows(), page.input());
        page.clear();
        return page;
      }
      waiting.add(page);
      waitingRows += page.size();
      pageBytes += page.retainedBytes();
      if (waitingRows > (long) WAITING_ROWS_PER_GROUP * table.size()) {
        catchUp();
      }
      RowPage spare = spares.poll();
      pageBytes -= spare == null ? 0 : spare.retainedBytes();
      // Only one shard for each thread grows at a time, so the others need no room to double.
      if (!tryResize(table.retainedBytes() + pageBytes)) {
        catchUp();
        spare = spare != null ? spare : spares.poll();
        dropSpares();
        if (!tryResize(table.retainedBytes())
            && !(table.spillValues(values) && tryResize(table.retainedBytes()))) {
          spill();
        }
      }
      return spare != null && spare.input().equals(page.input()) ? spare : null;
    }

    synchronized Contents take(MemoryReservation reader) {
      catchUp();
      dropSpares();
      tryResize(0);
      if (table.size() > 0 && !reader.tryResize(table.retainedBytes())) {
        spill();
      }
      return new Contents(detach(), spilled);
    }

    private void catchUp() {
      int before = table.size();
      // While nearly every row is a group of its own, it is known how far the table will grow.
      if (before > rowsAdded - rowsAdded / 4) {
        table.expect((int) waitingRows);
      }
      rowsAdded += waitingRows;
      for (RowPage page : waiting) {
        context.check();
        table.addHashed(page.rows(), page.hashes(), page.input());
        page.clear();
        spares.push(page);
      }
      waiting.clear();
      waitingRows = 0;
      groups.addAndGet(table.size() - before);
    }

    private void dropSpares() {
      spares.clear();
      pageBytes = 0;
    }

    private void spill() {
      detach().forEachBatch(context.batchRows(), states -> write(states, GroupInput.STATES));
    }

    private void write(Batch rows, GroupInput input) {
      context.check();
      if (spilled.isEmpty() || !spilled.get(spilled.size() - 1).input.equals(input)) {
        List<Type> types = rows.columns().stream().map(Vector::type).toList();
        spilled.add(new Spilled(input, context.spool(types)));
      }
      spilled.get(spilled.size() - 1).rows.add(rows, false);
    }

    private GroupTable detach() {
      GroupTable full = table;
      table = new GroupTable(layout);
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
