package io.cuboid.engine.window;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops, before a window is sorted, the rows that cannot be among the first N of their partition.
 * For each partition it notes the N least {@linkplain SortColumn#prefixes prefixes} of the first
 * order key, and a row with a greater one is out. The other rows wait in a buffer, since later ones
 * may still beat them. Some rows that pass are past the limit all the same.
 */
final class TopRanksFilter implements PipelineWorkers.Sink {
  /** The largest N, since noting a prefix takes time in proportion to it. */
  static final int MOST_RANKS = 1 << 10;

  private static final int MOST_PREFIXES = 1 << 23;

  private final List<Type> types;
  private final int[] partition;
  private final SortColumn key;
  private final int ranks;
  private final boolean dense;
  private final PipelineWorkers.Sink output;
  private final OperatorContext context;
  private final MemoryReservation memory;
  private final int[] groups;
  private final long[] prefixes;
  private final int[] passing;

  /** Null once the filter has given up. */
  private @Nullable Candidates candidates;

  TopRanksFilter(
      List<Type> types,
      List<SortColumn> partition,
      SortColumn key,
      Plan.Window.RankLimit limit,
      PipelineWorkers.Sink output,
      OperatorContext context) {
    this.types = types;
    this.partition = partition.stream().mapToInt(SortColumn::column).toArray();
    this.key = key;
    ranks = Math.toIntExact(limit.most());
    dense = limit.dense();
    this.output = output;
    this.context = context;
    memory = context.reserve();
    groups = new int[context.batchRows()];
    prefixes = new long[context.batchRows()];
    passing = new int[context.batchRows()];
    candidates = new Candidates();
  }

  @Override
  public void accept(Batch batch) {
    Candidates held = candidates;
    if (held == null) {
      output.accept(batch);
    } else if (!held.tryAdd(batch)) {
      // Out of room. Starting afresh pays only if most rows were dropped.
      candidates = 2L * held.flush() < held.rowsSeen ? new Candidates() : null;
      memory.close();
      output.accept(batch);
    }
  }

  @Override
  public void finish() {
    if (candidates != null) {
      candidates.flush();
      candidates = null;
    }
    memory.close();
    output.finish();
  }

  /**
   * 1 if {@code a <= b}, and otherwise 0. Without a branch, the cache misses of several rows
   * overlap.
   */
  private static int atMost(long a, long b) {
    long difference = b - a;
    return (int) (~(difference ^ ((b ^ a) & (difference ^ b))) >>> 63);
  }

  private final class Candidates {
    private final PartitionNumbers partitions =
        new PartitionNumbers(Arrays.stream(partition).mapToObj(types::get).toList());
    private final BatchBuilder rows = new BatchBuilder(types, 0);

    /** For each partition in turn, its N least prefixes in ascending order. */
    private long[] least = {};

    private int[] groupOfRow = {};
    private long[] prefixOfRow = {};
    private long compactAt = (long) OperatorContext.BATCHES_PER_SPLIT * context.batchRows();
    private long rowsSeen;

    boolean tryAdd(Batch batch) {
      if (partition.length > 0) {
        partitions.assign(Batches.pick(batch, partition), groups);
      }
      long wanted = (long) Math.max(1, partitions.count()) * ranks;
      // Three times what is held, since arrays double and compacting copies the rows.
      long bytes =
          Long.BYTES * (wanted + 2L * groupOfRow.length)
              + partitions.retainedBytes()
              + rows.retainedBytes();
      if (wanted > MOST_PREFIXES || !memory.tryResize(3 * bytes)) {
        return false;
      }
      if (wanted > least.length) {
        int before = least.length;
        least = Arrays.copyOf(least, (int) Math.max(wanted, 2L * before));
        Arrays.fill(least, before, least.length, Long.MAX_VALUE);
      }
      key.prefixes(batch, prefixes);
      rowsSeen += batch.size();
      int count = selectPassing(groups, prefixes, batch.size(), passing);
      for (int i = 0; i < count; i++) {
        note(groups[passing[i]], prefixes[passing[i]]);
      }
      append(batch, selectPassing(count));
      if (rows.size() >= compactAt) {
        compact();
      }
      return true;
    }

    /** Hands on the rows that still pass, and returns their number. */
    int flush() {
      int[] kept = new int[rows.size()];
      int count = selectPassing(groupOfRow, prefixOfRow, kept.length, kept);
      OperatorOutput.Reader batches =
          BatchReaders.selected(rows.build(), kept, 0, count, context.batchRows());
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        context.check();
        output.accept(batch);
      }
      return count;
    }

    private void note(int group, long prefix) {
      int first = group * ranks;
      int last = first + ranks - 1;
      if (prefix >= least[last]) {
        return;
      }
      int at = last;
      while (at > first && least[at - 1] > prefix) {
        at--;
      }
      if (!(dense && at > first && least[at - 1] == prefix)) {
        for (int i = last; i > at; i--) {
          least[i] = least[i - 1];
        }
        least[at] = prefix;
      }
    }

    private int selectPassing(int[] rowGroups, long[] rowPrefixes, int size, int[] into) {
      long[] bounds = least;
      int count = 0;
      for (int row = 0; row < size; row++) {
        into[count] = row;
        count += atMost(rowPrefixes[row], bounds[rowGroups[row] * ranks + ranks - 1]);
      }
      return count;
    }

    /** Tests again the batch's rows that passed, since they may have beaten each other. */
    private int selectPassing(int passed) {
      int count = 0;
      for (int i = 0; i < passed; i++) {
        int row = passing[i];
        passing[count] = row;
        count += atMost(prefixes[row], least[groups[row] * ranks + ranks - 1]);
      }
      return count;
    }

    private void append(Batch batch, int count) {
      int size = rows.size();
      if (size + count > groupOfRow.length) {
        groupOfRow = Arrays.copyOf(groupOfRow, 2 * size + count);
        prefixOfRow = Arrays.copyOf(prefixOfRow, groupOfRow.length);
      }
      for (int i = 0; i < count; i++) {
        groupOfRow[size + i] = groups[passing[i]];
        prefixOfRow[size + i] = prefixes[passing[i]];
      }
      rows.appendAll(count == batch.size() ? batch : batch.select(passing, count));
    }

    private void compact() {
      int[] kept = new int[rows.size()];
      int count = selectPassing(groupOfRow, prefixOfRow, kept.length, kept);
      compactAt = Math.max(compactAt, 2L * count);
      if (count < kept.length) {
        for (int i = 0; i < count; i++) {
          groupOfRow[i] = groupOfRow[kept[i]];
          prefixOfRow[i] = prefixOfRow[kept[i]];
        }
        Batch remaining = rows.build().select(kept, count);
        rows.clear();
        rows.appendAll(remaining);
      }
    }
  }
}
