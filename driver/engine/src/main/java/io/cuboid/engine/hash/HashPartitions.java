package io.cuboid.engine.hash;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/** Rows partitioned into spools by the hash of their keys. Any number of threads may add. */
public final class HashPartitions {
  /** About how many bytes to add at a time, so that each partition gets a page worth writing. */
  public static final long BYTES_PER_ADDITION = 4 << 20;

  private final OperatorContext context;
  private final int[] keys;
  private final int bits;
  private final int level;
  private final List<Spool> spools;

  /**
   * Makes {@code 1 << bits} empty partitions.
   *
   * @param level how often these rows were partitioned before; each level hashes afresh
   */
  public HashPartitions(
      OperatorContext context, List<Type> types, int[] keys, int bits, int level) {
    this.context = context;
    this.keys = keys;
    this.bits = bits;
    this.level = level;
    spools = Stream.generate(() -> context.spool(types)).limit(1L << bits).toList();
  }

  public List<Spool> spools() {
    return spools;
  }

  /** Adds any number of rows, as {@link Spool#add} does. */
  public void add(Batch rows, boolean mayKeep) {
    partition(rows, (part, partition) -> spools.get(partition).add(part, mayKeep));
  }

  /** Splits any number of rows by partition, and hands out a new batch for each. */
  public void partition(Batch rows, ObjIntConsumer<Batch> taker) {
    int count = rows.size();
    long[] hashes = new long[count];
    new KeyHasher(level).hash(Batches.pick(rows, keys), hashes);
    int shift = Long.SIZE - bits;
    int[] next = new int[spools.size() + 1];
    for (long hash : hashes) {
      next[(int) (hash >>> shift) + 1]++;
    }
    for (int partition = 0; partition < spools.size(); partition++) {
      next[partition + 1] += next[partition];
    }
    int[] order = new int[count];
    for (int row = 0; row < count; row++) {
      order[next[(int) (hashes[row] >>> shift)]++] = row;
    }
    int from = 0;
    for (int partition = 0; partition < spools.size(); partition++) {
      while (from < next[partition]) {
        context.check();
        int size = Math.min(next[partition] - from, context.batchRows());
        taker.accept(rows.select(Arrays.copyOfRange(order, from, from + size), size), partition);
        from += size;
      }
    }
  }
}
