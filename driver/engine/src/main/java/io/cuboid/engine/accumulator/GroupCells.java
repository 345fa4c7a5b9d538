package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.FlatBuffer;
import java.util.Arrays;

/**
 * The states of fixed size that a table's accumulators keep, side by side for each group. A row
 * then misses the cache once, however many aggregates it feeds.
 */
public final class GroupCells {
  private static final int WORDS_THAT_STAY_IN_CACHE = 1 << 15;

  private final FlatBuffer buffer = new FlatBuffer();
  private long[] words = {};
  private int width;
  private int capacity;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads in prefetch.
  private long touched;

  /**
   * Loads some rows' groups into the cache. In a loop this short, more of the misses overlap than
   * in an accumulator's.
   */
  public void prefetch(int[] groups, int rows) {
    if (words.length > WORDS_THAT_STAY_IN_CACHE) {
      long[] all = words;
      int step = width;
      long sum = 0;
      for (int row = 0; row < rows; row++) {
        sum += all[step * groups[row]];
      }
      touched = sum;
    }
  }

  /** Sets aside some words of each group, before there is any, and returns the first's offset. */
  int allot(int count) {
    width += count;
    return width - count;
  }

  /** A group's words start at its number times the {@link #width}, and are 0 at first. */
  long[] words() {
    return words;
  }

  /** The accumulators take turns with one buffer for their input, which so stays in the cache. */
  FlatBuffer buffer() {
    return buffer;
  }

  int width() {
    return width;
  }

  int capacity() {
    return capacity;
  }

  void grow(int groups) {
    if (groups > capacity) {
      words = Arrays.copyOf(words, Math.multiplyExact(width, groups));
      capacity = groups;
    }
  }

  /** One word of each of a range of groups. */
  long[] column(int offset, int from, int to) {
    long[] column = new long[to - from];
    for (int i = 0; i < column.length; i++) {
      column[i] = words[width * (from + i) + offset];
    }
    return column;
  }
}
