package io.cuboid.spi.scan;

import io.cuboid.spi.vector.Bitmaps;
import java.util.Arrays;

/**
 * The keys of a dynamic filter: values of the LONG layout for which a join has a match. It is an
 * exact bitmap while they lie close together. Past that it is hashed, and has a few false
 * positives.
 */
public final class KeySet {
  private static final int BITS_ALWAYS_ALLOWED = 1 << 23;
  private static final int MOST_BITS = 1 << 28;
  private static final int BITS_PER_KEY = 32;
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private final long least;
  private final long most;
  private final long[] bits;
  private final long factor;
  private final int shift;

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
    Bitmaps.set(bits, place(key));
  }

  /** About how many different keys it holds. */
  public long size() {
    return Arrays.stream(bits).map(Long::bitCount).sum();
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

  private int place(long value) {
    return (int) (((value - least) * factor) >>> shift);
  }
}
