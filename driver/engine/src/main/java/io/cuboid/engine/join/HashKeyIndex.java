package io.cuboid.engine.join;

import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.hash.KeyHasher;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for any keys, one right row that has them. It is an open-addressing table that is sized
 * once, and that all threads fill together. A slot holds the high half of a hash and a row's
 * position plus one; the keys stay where they are.
 */
final class HashKeyIndex {
  private static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final long HASH_BITS = 0xFFFF_FFFF_0000_0000L;
  private static final int ROWS_PER_STEP = 2048;
  private static final int SLOTS_THAT_STAY_IN_CACHE = 1 << 15;

  private final FlatVector[] keys;
  private final long seed = ThreadLocalRandom.current().nextLong();
  private final long[] slots;
  private final int shift;

  /**
   * Indexes rows of flat keys.
   *
   * @param skipped the rows to leave out
   * @param places receives, for each of the others, the row that stands for its keys
   */
  HashKeyIndex(
      Batch rows, long @Nullable [] skipped, int[] places, int workers, OperatorContext context) {
    keys = rows.columns().toArray(FlatVector[]::new);
    slots = new long[Integer.highestOneBit(Math.max(4, rows.size() + rows.size() / 2)) * 2];
    shift = Long.SIZE - Integer.numberOfTrailingZeros(slots.length);
    PipelineWorkers.run(
        workers,
        context,
        worker -> {
          Lookup lookup = new Lookup();
          int end = (int) ((long) rows.size() * (worker + 1) / workers);
          for (int from = (int) ((long) rows.size() * worker / workers);
              from < end;
              from += ROWS_PER_STEP) {
            context.check();
            lookup.insert(from, Math.min(end - from, ROWS_PER_STEP), skipped, places, workers > 1);
          }
        });
  }

  /** One thread's buffers. */
  final class Lookup {
    private final KeyHasher hasher = new KeyHasher(seed);
    private long[] hashes = {};

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads in hash.
    private long touched;

    /** Writes the row that stands for each row's keys, or {@link JoinKeyIndex#NONE}. */
    void find(Batch rows, int[] found) {
      hash(rows);
      long[] table = slots;
      int mask = table.length - 1;
      for (int row = 0, size = rows.size(); row < size; row++) {
        long hash = hashes[row];
        int at = (int) (hash >>> shift);
        long slot = table[at];
        while (slot != 0 && ((slot ^ hash) & HASH_BITS) != 0) {
          at = (at + 1) & mask;
          slot = table[at];
        }
        found[row] = (int) slot - 1;
      }
      for (int key = 0; key < keys.length; key++) {
        verify(rows, key, found);
      }
    }

    /**
     * Compares one key with that of the rows found by hash alone, and searches on for the rare row
     * that differs.
     */
    private void verify(Batch rows, int key, int[] found) {
      FlatVector values = Vectors.values(rows.column(key));
      int[] positions = Vectors.positions(rows.column(key));
      if (values instanceof LongVector longs
          && longs.nulls() == null
          && keys[key].nulls() == null) {
        long[] left = longs.values();
        long[] right = ((LongVector) keys[key]).values();
        long difference = 0;
        for (int row = 0, size = rows.size(); right.length > 0 && row < size; row++) {
          int missing = found[row] >> 31;
          difference |= (left[positions[row]] ^ right[found[row] & ~missing]) & ~missing;
        }
        if (difference == 0) {
          return;
        }
      }
      for (int row = 0; row < rows.size(); row++) {
        if (found[row] != JoinKeyIndex.NONE
            && !equal(values, positions[row], keys[key], found[row])) {
          found[row] = search(rows, row);
        }
      }
    }

    private int search(Batch rows, int row) {
      for (int at = (int) (hashes[row] >>> shift); ; at = (at + 1) & (slots.length - 1)) {
        int candidate = (int) slots[at] - 1;
        if (candidate == JoinKeyIndex.NONE || hasKeys(rows, row, candidate)) {
          return candidate;
        }
      }
    }

    private void insert(
        int first, int count, long @Nullable [] skipped, int[] places, boolean shared) {
      int[] positions = new int[count];
      Arrays.setAll(positions, row -> first + row);
      Batch rows =
          new Batch(
              Arrays.stream(keys)
                  .<Vector>map(key -> new DictionaryVector(positions, key, count))
                  .toList(),
              count);
      hash(rows);
      for (int row = 0; row < count; row++) {
        if (!Bitmaps.get(skipped, first + row)) {
          places[first + row] =
              claim(rows, row, (hashes[row] & HASH_BITS) | (first + row + 1), shared);
        }
      }
    }

    /**
     * Puts an entry in the first free slot unless its keys are there already, and returns the row
     * that stands for them.
     */
    private int claim(Batch rows, int row, long entry, boolean shared) {
      for (int at = (int) (entry >>> shift); ; at = (at + 1) & (slots.length - 1)) {
        long slot = (long) SLOTS.getOpaque(slots, at);
        if (slot == 0 && shared) {
          slot = (long) SLOTS.compareAndExchange(slots, at, 0L, entry);
        } else if (slot == 0) {
          slots[at] = entry;
        }
        if (slot == 0) {
          return (int) entry - 1;
        }
        if (((slot ^ entry) & HASH_BITS) == 0 && hasKeys(rows, row, (int) slot - 1)) {
          return (int) slot - 1;
        }
      }
    }

    /**
     * Also touches each row's slot: these loads overlap, whereas a search's cache misses would come
     * one by one.
     */
    private void hash(Batch rows) {
      hashes = hashes.length < rows.size() ? new long[rows.size()] : hashes;
      hasher.hash(rows, hashes);
      if (slots.length > SLOTS_THAT_STAY_IN_CACHE) {
        long sum = 0;
        for (int row = 0, size = rows.size(); row < size; row++) {
          sum += slots[(int) (hashes[row] >>> shift)];
        }
        touched = sum;
      }
    }
  }

  private boolean hasKeys(Batch rows, int row, int rightRow) {
    for (int key = 0; key < keys.length; key++) {
      Vector column = rows.column(key);
      int at = column instanceof DictionaryVector coded ? coded.codes()[row] : row;
      if (!equal(Vectors.values(column), at, keys[key], rightRow)) {
        return false;
      }
    }
    return true;
  }

  private static boolean equal(FlatVector left, int leftRow, FlatVector right, int rightRow) {
    boolean isNull = left.isNull(leftRow);
    return isNull == right.isNull(rightRow)
        && (isNull || Vectors.compare(left, leftRow, right, rightRow) == 0);
  }
}
