package io.cuboid.spi.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Kernels over {@code long[]} bitmaps, in which row 0 is the lowest bit of the first word. */
public final class Bitmaps {
  private Bitmaps() {}

  /** The number of longs that hold {@code bits} bits. */
  public static int words(int bits) {
    return (bits + 63) >>> 6;
  }

  public static long[] allocate(int bits) {
    return new long[words(bits)];
  }

  /** Whether a bit is set. A missing bitmap has none set. */
  public static boolean get(long @Nullable [] bitmap, int bit) {
    return bitmap != null && (bitmap[bit >>> 6] & (1L << bit)) != 0;
  }

  public static void set(long[] bitmap, int bit) {
    bitmap[bit >>> 6] |= 1L << bit;
  }

  /** Sets the first {@code bits} bits, and clears the rest of the last word they touch. */
  public static void fill(long[] bitmap, int bits) {
    Arrays.fill(bitmap, 0, words(bits), -1L);
    if ((bits & 63) != 0) {
      bitmap[bits >>> 6] = (1L << bits) - 1;
    }
  }

  /** The bits set in either bitmap. The result may be one of the two. */
  public static long @Nullable [] union(long @Nullable [] a, long @Nullable [] b, int bits) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    long[] union = allocate(bits);
    for (int word = 0; word < union.length; word++) {
      union[word] = a[word] | b[word];
    }
    return union;
  }

  /** The bits at the first {@code count} of {@code rows}, as a new bitmap. */
  public static long @Nullable [] select(long @Nullable [] bitmap, int[] rows, int count) {
    if (bitmap == null) {
      return null;
    }
    long[] selected = allocate(count);
    for (int i = 0; i < count; i++) {
      selected[i >>> 6] |= ((bitmap[rows[i] >>> 6] >>> rows[i]) & 1) << i;
    }
    return selected;
  }
}
