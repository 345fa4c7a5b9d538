package io.cuboid.columnar.segment;

import io.cuboid.spi.vector.Bitmaps;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Writes {@link PackedIntegers}. */
final class PackedWriter {
  /** Computed integers are asked for this many at a time: a dictionary may have millions. */
  private static final int STEP = 1 << 12;

  private final BlockWriter blocks;
  private final long[] step = new long[STEP];

  /** Integers that can be read more than once. */
  @FunctionalInterface
  interface Values {
    /** Puts those of {@code count} rows from {@code first} at the start of an array. */
    void get(int first, int count, long[] into);

    static Values of(long[] values) {
      return (first, count, into) -> System.arraycopy(values, first, into, 0, count);
    }

    static Values each(IntToLongFunction value) {
      return (first, count, into) -> {
        for (int i = 0; i < count; i++) {
          into[i] = value.applyAsLong(first + i);
        }
      };
    }
  }

  PackedWriter(BlockWriter blocks) {
    this.blocks = blocks;
  }

  /** Packs codes, in both forms if they are narrow, since filters read their slices. */
  PackedIntegers codes(long[] codes, int rows) throws IOException {
    return pack(Values.of(codes), null, rows, PackedIntegers.MAX_SLICED_BITS);
  }

  /** Packs integers. A NULL row is stored as the minimum, so that it widens nothing. */
  PackedIntegers pack(Values values, long @Nullable [] nulls, int rows) throws IOException {
    return pack(values, nulls, rows, PackedIntegers.MIN_ALIGNED_BITS - 1);
  }

  private PackedIntegers pack(Values values, long @Nullable [] nulls, int rows, int maxSlicedBits)
      throws IOException {
    PackedIntegers bounds = bounds(values, nulls, rows);
    int bits = bounds.bits();
    Values distances =
        (first, count, into) -> {
          values.get(first, count, into);
          toDistances(into, count, bounds.min(), nulls, first);
        };
    return new PackedIntegers(
        bounds.min(),
        bounds.max(),
        bits > 0 && bits <= maxSlicedBits ? slices(distances, bits, rows) : Block.ABSENT,
        bits >= PackedIntegers.MIN_ALIGNED_BITS ? aligned(distances, bits, rows) : Block.ABSENT);
  }

  /** The least and the greatest of the rows that are not NULL. Nothing is written. */
  PackedIntegers bounds(Values values, long @Nullable [] nulls, int rows) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int first = 0; first < rows; first += STEP) {
      int count = Math.min(STEP, rows - first);
      values.get(first, count, step);
      for (int i = 0; i < count; i++) {
        long value = step[i];
        if ((value < min || value > max) && !Bitmaps.get(nulls, first + i)) {
          min = Math.min(min, value);
          max = Math.max(max, value);
        }
      }
    }
    return min > max ? PackedIntegers.ZEROS : PackedIntegers.bounds(min, max);
  }

  private static void toDistances(
      long[] values, int count, long min, long @Nullable [] nulls, int first) {
    for (int i = 0; i < count; i++) {
      values[i] -= min;
    }
    for (int i = 0; nulls != null && i < count; i++) {
      values[i] &= ((nulls[(first + i) >>> 6] >>> (first + i)) & 1) - 1;
    }
  }

  private Block slices(Values distances, int bits, int rows) throws IOException {
    int words = Bitmaps.words(rows);
    ByteBuffer out = blocks.start(bits * words * Long.BYTES);
    for (int first = 0; first < rows; first += STEP) {
      int count = Math.min(STEP, rows - first);
      distances.get(first, count, step);
      for (int bit = 0; bit < bits; bit++) {
        for (int at = 0; at < count; at += Long.SIZE) {
          out.putLong(
              (bit * words + (first + at) / Long.SIZE) * Long.BYTES,
              sliceWord(at, Math.min(at + Long.SIZE, count), bit));
        }
      }
    }
    out.position(bits * words * Long.BYTES);
    return blocks.end();
  }

  private long sliceWord(int from, int to, int bit) {
    long word = 0;
    for (int i = to - 1; i >= from; i--) {
      word = (word << 1) | ((step[i] >>> bit) & 1);
    }
    return word;
  }

  private Block aligned(Values distances, int bits, int rows) throws IOException {
    int width = PackedIntegers.bytesFor(bits);
    int whole = Byte.SIZE * width;
    // Whole bytes are quicker to read, so they stay unless packing saves two bits a row or more.
    if (bits <= Unpacker.MAX_PACKED_BITS
        && bits < whole - 1
        && PackedIntegers.alignedBytes(bits, rows) < PackedIntegers.alignedBytes(whole, rows)) {
      return bitPacked(distances, bits, rows);
    }
    ByteBuffer out = blocks.start(PackedIntegers.alignedBytes(whole, rows));
    for (int first = 0; first < rows; first += STEP) {
      int count = Math.min(STEP, rows - first);
      distances.get(first, count, step);
      for (int i = 0; i < count; i++) {
        out.putLong((first + i) * width, step[i]);
      }
    }
    out.position(rows * width).putLong(0);
    return blocks.end();
  }

  private Block bitPacked(Values distances, int bits, int rows) throws IOException {
    int length = PackedIntegers.alignedBytes(bits, rows);
    ByteBuffer out = blocks.start(length);
    int position = 0;
    long pending = 0;
    int pendingBits = 0;
    for (int first = 0; first < rows; first += STEP) {
      int count = Math.min(STEP, rows - first);
      distances.get(first, count, step);
      for (int i = 0; i < count; i++) {
        pending |= step[i] << pendingBits;
        pendingBits += bits;
        out.putLong(position, pending);
        position += pendingBits >>> 3;
        pending >>>= pendingBits & -Byte.SIZE;
        pendingBits &= Byte.SIZE - 1;
      }
    }
    out.position(length - PackedIntegers.PADDING).putLong(0);
    return blocks.end();
  }
}
