package io.cuboid.spi.scan;

import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The keys of a dynamic filter: the values for which a join has a match, in the LONG layout or as
 * the {@link #hash} of a text. It is an exact bitmap while they lie close together. Past that it is
 * hashed, and has a few false positives.
 */
public final class KeySet {
  private static final int BITS_ALWAYS_ALLOWED = 1 << 23;
  private static final int MOST_BITS = 1 << 28;
  private static final int BITS_PER_KEY = 32;
  private static final int SAMPLE = 16;
  private static final long ODD = 0x9E3779B97F4A7C15L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final long least;
  private final long most;
  private final long[] bits;
  private final long factor;
  private final int shift;
  private int size;

  /** An empty set with room for {@code keys} keys within the bounds, ends included. */
  public KeySet(long least, long most, long keys) {
    this.least = least;
    this.most = most;
    int room = (int) Math.min(MOST_BITS, BITS_PER_KEY * Math.max(2, keys));
    if (Long.compareUnsigned(most - least, Math.max(BITS_ALWAYS_ALLOWED, room)) < 0) {
      bits = Bitmaps.allocate((int) (most - least) + 1);
      factor = 1;
      shift = 0;
    } else {
      bits = Bitmaps.allocate(Integer.highestOneBit(room));
      factor = ODD;
      shift = Long.numberOfLeadingZeros(room) + 1;
    }
  }

  /** Adds a key within the bounds. Once the set is handed on, nobody adds to it. */
  public void add(long key) {
    int place = place(key);
    size += (int) (~bits[place >>> 6] >>> place) & 1;
    Bitmaps.set(bits, place);
  }

  /** The key that stands for a text. */
  public static long hash(BytesVector text, int row) {
    byte[] data = text.data();
    int at = text.offsets()[row];
    int end = text.offsets()[row + 1];
    long hash = (long) end - at;
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      hash = (hash ^ (long) WORDS.get(data, at)) * ODD;
      hash ^= hash >>> 32;
    }
    for (; at < end; at++) {
      hash = Long.rotateLeft(hash, Byte.SIZE) ^ (data[at] & 0xFF);
    }
    return hash ^ (hash >>> 29);
  }

  /** About how many different keys it holds. */
  public long size() {
    return size;
  }

  /** The share of the values within its bounds that pass. */
  public double density() {
    return size / (shift == 0 ? most - least + 1.0 : (double) Long.SIZE * bits.length);
  }

  public boolean mayHold(long value) {
    return value >= least && value <= most && Bitmaps.get(bits, place(value));
  }

  /** Whether any value from {@code min} to {@code max}, ends included, may be a member. */
  public boolean mayHoldAny(long min, long max) {
    if (max < least || min > most) {
      return false;
    }
    if (shift > 0) {
      return true;
    }
    int last = place(Math.min(max, most)) >>> 6;
    for (int word = place(Math.max(min, least)) >>> 6; word <= last; word++) {
      if (bits[word] != 0) {
        return true;
      }
    }
    return false;
  }

  /**
   * Keeps, in place, those of the first {@code count} rows whose value may be a member, and returns
   * their number. The value of {@code rows[i]} is {@code values[i]}.
   */
  public int keep(long[] values, int[] rows, int count) {
    if (shift == 0 && straddles(values, count)) {
      return keepWithoutBranches(values, rows, count);
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long value = values[i];
      if (value >= least && value <= most) {
        // Branch-free, since the processor cannot predict which values are members.
        int place = place(value);
        rows[kept] = rows[i];
        kept += (int) (bits[place >>> 6] >>> place) & 1;
      }
    }
    return kept;
  }

  /**
   * The same as {@link #keep}, but quicker where nearly all rows fail, since a branch is then
   * predicted.
   */
  public int keepFew(long[] values, int[] rows, int count) {
    if (shift > 0) {
      return keep(values, rows, count);
    }
    long[] members = bits;
    long first = least;
    long last = most;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long value = values[i];
      int place = (int) (value - first);
      if (value >= first && value <= last && (members[place >>> 6] >>> place & 1) != 0) {
        rows[kept++] = rows[i];
      }
    }
    return kept;
  }

  /**
   * Whether, to judge by the first few, values fall on both sides of a bound at random, so that a
   * branch on it would be mispredicted.
   */
  private boolean straddles(long[] values, int count) {
    int crossings = 0;
    boolean wasInside = false;
    for (int i = 0; i < Math.min(count, SAMPLE); i++) {
      boolean inside = values[i] >= least && values[i] <= most;
      crossings += i > 0 && inside != wasInside ? 1 : 0;
      wasInside = inside;
    }
    return crossings > 2;
  }

  private int keepWithoutBranches(long[] values, int[] rows, int count) {
    long[] members = bits;
    long first = least;
    long width = most - least;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long offset = values[i] - first;
      // A value outside the bounds reads the first word, and counts for nothing.
      int inside = (int) (~(offset | (width - offset)) >> 63);
      int place = (int) offset & inside;
      rows[kept] = rows[i];
      kept += (int) (members[place >>> 6] >>> place) & inside & 1;
    }
    return kept;
  }

  private int place(long value) {
    return (int) (((value - least) * factor) >>> shift);
  }
}
