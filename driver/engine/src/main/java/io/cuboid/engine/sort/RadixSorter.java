package io.cuboid.engine.sort;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.FlatVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A stable sort of flat rows in memory. It sorts by one word of one key with a radix sort, and then
 * each run of ties by the next word or key, so it never compares two rows.
 */
public final class RadixSorter {
  /** The heap that a sort takes for each row. */
  public static final int BYTES_PER_ROW = 2 * (Long.BYTES + Integer.BYTES);

  private static final int MOST_FOR_INSERTION = 32;
  private static final int MOST_RADIX_BITS = 11;

  private final Batch batch;
  private final List<SortColumn> keys;
  private final Cancellation cancellation;
  private final int[] rows;
  private final int[] spareRows;
  private final long[] words;
  private final long[] spareWords;
  private final List<int[]> bucketsByLevel = new ArrayList<>();

  public RadixSorter(Batch batch, List<SortColumn> keys, Cancellation cancellation) {
    this.batch = batch;
    this.keys = keys;
    this.cancellation = cancellation;
    int size = batch.size();
    rows = IntStream.range(0, size).toArray();
    spareRows = new int[size];
    words = new long[size];
    spareWords = new long[size];
  }

  /** The positions of a batch's rows, in order. */
  public static int[] order(Batch batch, List<SortColumn> keys, Cancellation cancellation) {
    RadixSorter sorter = new RadixSorter(batch, keys, cancellation);
    sorter.sort(0, batch.size());
    return sorter.rows();
  }

  /** Puts a range of {@link #rows()} in order. */
  public void sort(int from, int to) {
    sortByKey(from, to, 0);
  }

  /** The positions of the rows, which start out in their own order. */
  public int[] rows() {
    return rows;
  }

  private void sortByKey(int from, int to, int index) {
    if (to - from < 2 || index == keys.size()) {
      return;
    }
    SortColumn key = keys.get(index);
    FlatVector values = (FlatVector) batch.column(key.column());
    long[] nulls = values.nulls();
    if (nulls == null) {
      sortByWord(from, to, index, values, 0);
    } else if (key.nullsFirst()) {
      int middle = moveFirst(from, to, nulls, true);
      sortByKey(from, middle, index + 1);
      sortByWord(middle, to, index, values, 0);
    } else {
      int middle = moveFirst(from, to, nulls, false);
      sortByWord(from, middle, index, values, 0);
      sortByKey(middle, to, index + 1);
    }
  }

  /** Moves the rows whose bit is {@code bit} to the front, and returns where they end. */
  private int moveFirst(int from, int to, long[] bitmap, boolean bit) {
    int front = from;
    int back = 0;
    for (int i = from; i < to; i++) {
      if (Bitmaps.get(bitmap, rows[i]) == bit) {
        rows[front++] = rows[i];
      } else {
        spareRows[back++] = rows[i];
      }
    }
    System.arraycopy(spareRows, 0, rows, front, back);
    return front;
  }

  /**
   * Sorts a range by the word at a depth, and its ties by the next. A run of ties that holds most
   * of the rows is left to the loop, so long texts do not deepen the recursion.
   */
  private void sortByWord(int start, int end, int index, FlatVector values, int firstDepth) {
    SortColumn key = keys.get(index);
    int from = start;
    int to = end;
    for (int depth = firstDepth; to - from > 1; depth++) {
      cancellation.check();
      key.words(values, rows, from, to, depth, words);
      radixSort(from, to, 0);
      int majorityFrom = 0;
      int majorityTo = 0;
      for (int first = from, last; first < to; first = last) {
        last = first + 1;
        while (last < to && words[last] == words[first]) {
          last++;
        }
        if (last - first == 1) {
          continue;
        }
        if (!key.mayDifferDeeper(values, words[first], depth)) {
          sortByKey(first, last, index + 1);
        } else if (last - first > (to - from) / 2) {
          majorityFrom = first;
          majorityTo = last;
        } else {
          sortByWord(first, last, index, values, depth + 1);
        }
      }
      from = majorityFrom;
      to = majorityTo;
    }
  }

  /**
   * Scatters the rows into buckets by the highest bits in which their words differ, and recurses.
   */
  private void radixSort(int from, int to, int level) {
    int count = to - from;
    if (count <= MOST_FOR_INSERTION) {
      insertionSort(from, to);
      return;
    }
    cancellation.check();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      min = Math.min(min, words[i]);
      max = Math.max(max, words[i]);
    }
    if (min == max) {
      return;
    }
    int bits = Math.min(MOST_RADIX_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(count));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - bits);
    int bucketCount = (int) ((max - min) >>> shift) + 1;
    int[] ends = buckets(level);
    scatter(from, to, min, shift, ends, bucketCount);
    for (int bucket = 0, start = from; shift > 0 && bucket < bucketCount; start = ends[bucket++]) {
      if (ends[bucket] - start > 1) {
        radixSort(start, ends[bucket], level + 1);
      }
    }
  }

  private void scatter(int from, int to, long min, int shift, int[] next, int bucketCount) {
    Arrays.fill(next, 0, bucketCount + 1, 0);
    for (int i = from; i < to; i++) {
      next[(int) ((words[i] - min) >>> shift) + 1]++;
    }
    next[0] = from;
    for (int bucket = 0; bucket < bucketCount; bucket++) {
      next[bucket + 1] += next[bucket];
    }
    for (int i = from; i < to; i++) {
      int at = next[(int) ((words[i] - min) >>> shift)]++;
      spareWords[at] = words[i];
      spareRows[at] = rows[i];
    }
    System.arraycopy(spareWords, from, words, from, to - from);
    System.arraycopy(spareRows, from, rows, from, to - from);
  }

  private int[] buckets(int level) {
    if (level == bucketsByLevel.size()) {
      bucketsByLevel.add(new int[(1 << MOST_RADIX_BITS) + 1]);
    }
    return bucketsByLevel.get(level);
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int row = rows[i];
      int at = i;
      for (; at > from && words[at - 1] > word; at--) {
        words[at] = words[at - 1];
        rows[at] = rows[at - 1];
      }
      words[at] = word;
      rows[at] = row;
    }
  }
}
