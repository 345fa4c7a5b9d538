package io.cuboid.columnar.segment;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Decodes both forms of {@link PackedIntegers}. The loops are shaped for the JIT: each is short and
 * has one width, which makes it two or three times as fast as a loop for any width.
 */
final class Unpacker {
  /** One read of a long holds this many bits from any bit of its first byte. */
  static final int MAX_PACKED_BITS = 56;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** For each byte, its eight bits spread out as the lowest bit of eight bytes. */
  private static final long[] SPREAD =
      LongStream.range(0, 256)
          .map(bits -> LongStream.range(0, 8).map(bit -> (bits >> bit & 1) << (8 * bit)).sum())
          .toArray();

  private byte[] bytes = {};
  private short[] shorts = {};

  /** Fetches neighbouring rows from slices, eight at a time. The first is a multiple of eight. */
  void spreadRun(long[][] slices, int bits, int first, int count, int[] into) {
    bytes = bytes.length < count + Long.BYTES ? new byte[count + Long.BYTES] : bytes;
    for (int i = 0; i < count; i += Long.BYTES) {
      int row = first + i;
      long eight = 0;
      for (int bit = 0; bit < bits; bit++) {
        eight |= SPREAD[(int) (slices[bit][row >>> 6] >>> row) & 0xFF] << bit;
      }
      LONGS.set(bytes, i, eight);
    }
    widen(bytes, count, into);
  }

  /** Fetches any rows from slices. */
  void gatherBits(long[][] slices, int bits, int[] rows, int count, int[] into) {
    Arrays.fill(into, 0, count, 0);
    for (int bit = 0; bit < bits; bit++) {
      long[] slice = slices[bit];
      for (int i = 0; i < count; i++) {
        into[i] |= ((int) (slice[rows[i] >>> 6] >>> rows[i]) & 1) << bit;
      }
    }
  }

  /** Fetches neighbouring rows of up to 32 bits. */
  void readRun(ByteBuffer block, int stride, int first, int count, int[] into) {
    switch (stride) {
      case 8 -> {
        bytes = bytes.length < count ? new byte[count] : bytes;
        block.get(first, bytes, 0, count);
        widen(bytes, count, into);
      }
      case 16 -> {
        shorts = shorts.length < count ? new short[count] : shorts;
        block.asShortBuffer().get(first, shorts, 0, count);
        widen(shorts, count, into);
      }
      case 32 -> block.asIntBuffer().get(first, into, 0, count);
      default -> readPacked(block, stride, first, count, into);
    }
  }

  /** Fetches any rows of up to 32 bits. */
  void gather(ByteBuffer block, int stride, int[] rows, int count, int[] into) {
    switch (stride) {
      case 8 -> gatherBytes(block, rows, count, into);
      case 16 -> gatherShorts(block, rows, count, into);
      case 32 -> gatherInts(block, rows, count, into);
      default -> gatherPacked(block, stride, rows, count, into);
    }
  }

  /** Fetches any rows of any width, and adds {@code min} to each. */
  void gatherWide(ByteBuffer block, int stride, long min, int[] rows, int count, long[] into) {
    long mask = -1L >>> (Long.SIZE - stride);
    for (int i = 0; i < count; i++) {
      into[i] = min + (bitsAt(block, rows[i] * stride) & mask);
    }
  }

  static long sumSlices(long[][] slices, int bits, int words) {
    long sum = 0;
    for (int bit = 0; bit < bits; bit++) {
      for (int word = 0; word < words; word++) {
        sum += (long) Long.bitCount(slices[bit][word]) << bit;
      }
    }
    return sum;
  }

  /** The sum of the first {@code rows} rows, of any width. */
  static BigInteger sum(ByteBuffer block, int stride, int rows) {
    long mask = -1L >>> (Long.SIZE - stride);
    if (2 * stride <= MAX_PACKED_BITS) {
      return BigInteger.valueOf(sumPairs(block, stride, mask, rows));
    }
    // The upper halves cannot overflow, and the wrapped total then gives the sum of the lower ones.
    long uppers = 0;
    long total = 0;
    for (int row = 0; row < rows; row++) {
      long value = bitsAt(block, row * stride) & mask;
      uppers += value >>> Integer.SIZE;
      total += value;
    }
    BigInteger lowers = BigInteger.valueOf(total - (uppers << Integer.SIZE));
    return BigInteger.valueOf(uppers).shiftLeft(Integer.SIZE).add(lowers);
  }

  private static long sumPairs(ByteBuffer block, int stride, long mask, int rows) {
    long sum = rows % 2 == 0 ? 0 : bitsAt(block, (rows - 1) * stride) & mask;
    for (int pair = 0; pair < rows / 2; pair++) {
      long word = bitsAt(block, 2 * stride * pair);
      sum += (word & mask) + ((word >>> stride) & mask);
    }
    return sum;
  }

  private static void widen(byte[] from, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = from[i] & 0xFF;
    }
  }

  private static void widen(short[] from, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = from[i] & 0xFFFF;
    }
  }

  /** At least {@link #MAX_PACKED_BITS} bits from a position that counts bits. */
  private static long bitsAt(ByteBuffer block, int bit) {
    return block.getLong(bit >>> 3) >>> (bit & 7);
  }

  private static long bitsAt(byte[] data, int bit) {
    return (long) LONGS.get(data, bit >>> 3) >>> (bit & 7);
  }

  /** Reads from a copy, which is quicker, and takes as many rows from each read as it must hold. */
  private void readPacked(ByteBuffer block, int stride, int first, int count, int[] into) {
    int start = first * stride % Byte.SIZE;
    int length = (start + count * stride) / Byte.SIZE + Long.BYTES;
    bytes = bytes.length < length ? new byte[length] : bytes;
    block.get(first * stride / Byte.SIZE, bytes, 0, length);
    int done =
        8 * stride <= MAX_PACKED_BITS
            ? readEights(bytes, stride, start, count, into)
            : 4 * stride <= MAX_PACKED_BITS
                ? readFours(bytes, stride, start, count, into)
                : 2 * stride <= MAX_PACKED_BITS ? readPairs(bytes, stride, start, count, into) : 0;
    for (int i = done; i < count; i++) {
      into[i] = (int) bitsAt(bytes, start + i * stride) & ((1 << stride) - 1);
    }
  }

  private static int readEights(byte[] data, int stride, int start, int count, int[] into) {
    int mask = (1 << stride) - 1;
    int end = count & -8;
    for (int i = 0, at = 0; i < end; i += 8, at += stride) {
      long word = (long) LONGS.get(data, at) >>> start;
      int low = (int) word;
      int high = (int) (word >>> (4 * stride));
      into[i] = low & mask;
      into[i + 1] = (low >>>= stride) & mask;
      into[i + 2] = (low >>>= stride) & mask;
      into[i + 3] = (low >>> stride) & mask;
      into[i + 4] = high & mask;
      into[i + 5] = (high >>>= stride) & mask;
      into[i + 6] = (high >>>= stride) & mask;
      into[i + 7] = (high >>> stride) & mask;
    }
    return end;
  }

  private static int readFours(byte[] data, int stride, int start, int count, int[] into) {
    int mask = (1 << stride) - 1;
    int end = count & -4;
    for (int i = 0, bit = start; i < end; i += 4, bit += 4 * stride) {
      long word = bitsAt(data, bit);
      into[i] = (int) word & mask;
      into[i + 1] = (int) (word >>>= stride) & mask;
      into[i + 2] = (int) (word >>>= stride) & mask;
      into[i + 3] = (int) (word >>> stride) & mask;
    }
    return end;
  }

  private static int readPairs(byte[] data, int stride, int start, int count, int[] into) {
    int mask = (1 << stride) - 1;
    int end = count & -2;
    for (int i = 0, bit = start; i < end; i += 2, bit += 2 * stride) {
      long word = bitsAt(data, bit);
      into[i] = (int) word & mask;
      into[i + 1] = (int) (word >>> stride) & mask;
    }
    return end;
  }

  private static void gatherBytes(ByteBuffer block, int[] rows, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = block.get(rows[i]) & 0xFF;
    }
  }

  private static void gatherShorts(ByteBuffer block, int[] rows, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = block.getChar(2 * rows[i]);
    }
  }

  private static void gatherPacked(
      ByteBuffer block, int stride, int[] rows, int count, int[] into) {
    int mask = (1 << stride) - 1;
    for (int i = 0; i < count; i++) {
      into[i] = (int) bitsAt(block, rows[i] * stride) & mask;
    }
  }

  private static void gatherInts(ByteBuffer block, int[] rows, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = block.getInt(4 * rows[i]);
    }
  }
}
