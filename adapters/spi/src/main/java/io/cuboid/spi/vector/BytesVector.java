package io.cuboid.spi.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.type.Type;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Text or bytes. Row {@code i} runs from {@code offsets[i]} to {@code offsets[i + 1]}. */
public record BytesVector(Type type, byte[] data, int[] offsets, long @Nullable [] nulls, int size)
    implements FlatVector {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Less text than this stays in the processor's cache. */
  private static final int CACHED_BYTES = 1 << 20;

  /** Keeps the loads of {@link #prefetch} from being optimized away. */
  @SuppressWarnings("UnusedVariable")
  private static int prefetched;

  /** How many more bytes than characters a range of UTF-8 has. */
  public static int continuationBytes(byte[] data, int start, int end) {
    int count = 0;
    int at = start;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(data, at);
      count += Long.bitCount(word & ~(word << 1) & 0x8080_8080_8080_8080L);
    }
    for (; at < end; at++) {
      count += (data[at] & 0xC0) == 0x80 ? 1 : 0;
    }
    return count;
  }

  public int length(int row) {
    return offsets[row + 1] - offsets[row];
  }

  /** The length of the longest row. */
  public int maxLength() {
    int longest = 0;
    for (int row = 0; row < size; row++) {
      longest = Math.max(longest, length(row));
    }
    return longest;
  }

  /**
   * Brings scattered rows of a large vector into the cache. Misses in these short loops overlap,
   * where those of a loop that works on each row come one after the other.
   */
  public void prefetch(int[] rows, int count) {
    if (offsets[size] < CACHED_BYTES) {
      return;
    }
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += offsets[rows[i]];
    }
    int last = offsets[size] - 1;
    for (int i = 0; i < count; i++) {
      sum += data[Math.min(last, offsets[rows[i]])] + data[Math.min(last, offsets[rows[i] + 1])];
    }
    prefetched = sum;
  }

  public String text(int row) {
    return new String(data, offsets[row], length(row), UTF_8);
  }

  /** Orders two rows that are not NULL: text by code point, bytes unsigned. */
  public int compare(int row, BytesVector other, int otherRow) {
    return Arrays.compareUnsigned(
        data,
        offsets[row],
        offsets[row + 1],
        other.data,
        other.offsets[otherRow],
        other.offsets[otherRow + 1]);
  }

  @Override
  public @Nullable Object get(int row) {
    if (isNull(row)) {
      return null;
    }
    return type.kind() == Type.Kind.VARCHAR
        ? text(row)
        : Arrays.copyOfRange(data, offsets[row], offsets[row + 1]);
  }

  @Override
  public BytesVector select(int[] rows, int count) {
    int[] ends = new int[count + 1];
    long total = 0;
    for (int i = 0; i < count; i++) {
      total += length(rows[i]);
      ends[i + 1] = (int) total;
    }
    byte[] selected = new byte[VectorBuilder.checkedLength(total)];
    for (int i = 0; i < count; i++) {
      System.arraycopy(data, offsets[rows[i]], selected, ends[i], ends[i + 1] - ends[i]);
    }
    return new BytesVector(type, selected, ends, Bitmaps.select(nulls, rows, count), count);
  }
}
