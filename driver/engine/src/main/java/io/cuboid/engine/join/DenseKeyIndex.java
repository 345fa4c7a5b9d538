package io.cuboid.engine.join;

import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Numbers dense integer join keys by their distance from the least or, if that would leave many
 * gaps, by their rank in a bitmap of their range. That takes no hashing, and keys which arrive in
 * order are found in order.
 */
final class DenseKeyIndex {
  /**
   * The widest range of keys, in bits for each row, at which the bitmap and its counts take no more
   * memory than a hash table.
   */
  private static final int MOST_BITS_PER_ROW = 128;

  private static final int BITS_ALWAYS_ALLOWED = 1 << 20;

  /** Up to this range of keys, for each row or in all, every value in it gets an index entry. */
  private static final int MOST_PLACES_PER_ROW = 4;

  private static final int PLACES_ALWAYS_ALLOWED = 1 << 12;

  private final long least;
  private final int span;

  /**
   * The bit after the span is never set, and stands for all values outside it. Empty if keys go by
   * distance.
   */
  private final long[] bits;

  private final int[] keysBefore;
  private final int count;

  private DenseKeyIndex(LongVector keys, long least, int span) {
    this.least = least;
    this.span = span;
    if (span <= Math.max(PLACES_ALWAYS_ALLOWED, (long) MOST_PLACES_PER_ROW * keys.size())) {
      bits = new long[0];
      keysBefore = new int[0];
      count = span;
      return;
    }
    bits = Bitmaps.allocate(span + 1);
    for (int row = 0; row < keys.size(); row++) {
      if (!keys.isNull(row)) {
        Bitmaps.set(bits, (int) (keys.values()[row] - least));
      }
    }
    keysBefore = new int[bits.length];
    int total = 0;
    for (int word = 0; word < bits.length; word++) {
      keysBefore[word] = total;
      total += Long.bitCount(bits[word]);
    }
    count = total;
  }

  /** Null unless the keys are integers that lie close enough together. */
  static @Nullable DenseKeyIndex ifDense(Vector keys) {
    if (!(keys instanceof LongVector longs)) {
      return null;
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < longs.size(); row++) {
      if (!longs.isNull(row)) {
        min = Math.min(min, longs.values()[row]);
        max = Math.max(max, longs.values()[row]);
      }
    }
    long room = Math.max(BITS_ALWAYS_ALLOWED, (long) MOST_BITS_PER_ROW * longs.size());
    return min <= max && Long.compareUnsigned(max - min, Math.min(room, 1 << 30)) < 0
        ? new DenseKeyIndex(longs, min, (int) (max - min) + 1)
        : null;
  }

  /**
   * The number of index entries: one for each key, then one for all other values, and one for NULL.
   */
  int placeCount() {
    return count + 2;
  }

  void places(Vector keys, int[] places) {
    LongVector longs = (LongVector) keys.flatten();
    if (bits.length == 0) {
      distances(longs.values(), keys.size(), places);
    } else {
      ranks(longs.values(), keys.size(), places);
    }
    long[] nulls = longs.nulls();
    for (int row = 0; nulls != null && row < keys.size(); row++) {
      places[row] = Bitmaps.get(nulls, row) ? count + 1 : places[row];
    }
  }

  // These two are branch-free, since the processor cannot predict which rows match.

  private void distances(long[] values, int size, int[] places) {
    for (int row = 0; row < size; row++) {
      places[row] = distance(values[row]);
    }
  }

  private void ranks(long[] values, int size, int[] places) {
    for (int row = 0; row < size; row++) {
      int bit = distance(values[row]);
      long word = bits[bit >>> 6];
      int rank = keysBefore[bit >>> 6] + Long.bitCount(word & ((1L << bit) - 1));
      places[row] = count + ((rank - count) & -((int) (word >>> bit) & 1));
    }
  }

  /** A value's distance from the least key, or the span if it lies outside. */
  private int distance(long value) {
    long offset = value - least;
    int outside = (int) ((offset | (span - offset)) >> 63);
    return ((int) offset & ~outside) | (span & outside);
  }
}
