package io.cuboid.columnar.segment;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Decodes both forms of {@link PackedIntegers}. The loops are shaped for the JIT: each is short and
 * has one width, which makes it two or three times as fast as a loop for any width.
 */
final class Unpacker {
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
  void readRun(ByteBuffer block, int bits, int first, int count, int[] into) {
    switch (PackedIntegers.bytesFor(bits)) {
      case 1 -> {
        bytes = bytes.length < count ? new byte[count] : bytes;
        block.get(first, bytes, 0, count);
        widen(bytes, count, into);
      }
      case 2 -> {
        shorts = shorts.length < count ? new short[count] : shorts;
        block.asShortBuffer().get(first, shorts, 0, count);
        widen(shorts, count, into);
      }
      case 3 -> readTriples(block, 3 * first, count, into);
      default -> block.asIntBuffer().get(first, into, 0, count);
    }
  }

  /** Fetches any rows of up to 32 bits. */
  void gather(ByteBuffer block, int bits, int[] rows, int count, int[] into) {
    switch (PackedIntegers.bytesFor(bits)) {
      case 1 -> gatherBytes(block, rows, count, into);
      case 2 -> gatherShorts(block, rows, count, into);
      case 3 -> gatherTriples(block, rows, count, into);
      default -> gatherInts(block, rows, count, into);
    }
  }

  /** Fetches any rows of any width, and adds {@code min} to each. */
  void gatherWide(ByteBuffer block, int bits, long min, int[] rows, int count, long[] into) {
    int width = PackedIntegers.bytesFor(bits);
    long mask = -1L >>> (Long.SIZE - bits);
    for (int i = 0; i < count; i++) {
      into[i] = min + (block.getLong(rows[i] * width) & mask);
    }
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

  private static void readTriples(ByteBuffer block, int start, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = block.getInt(start + 3 * i) & 0xFF_FFFF;
    }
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

  private static void gatherTriples(ByteBuffer block, int[] rows, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = block.getInt(3 * rows[i]) & 0xFF_FFFF;
    }
  }

  private static void gatherInts(ByteBuffer block, int[] rows, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = block.getInt(4 * rows[i]);
    }
  }
}
