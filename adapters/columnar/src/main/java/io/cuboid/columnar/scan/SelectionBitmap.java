package io.cuboid.columnar.scan;

import io.cuboid.spi.vector.Bitmaps;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** The rows of a row group that are still to be looked at. */
final class SelectionBitmap {
  private long[] bitmap = {};
  private int[] steps = {};
  private int size;
  private boolean dense;

  /** The next row while all rows are selected, and otherwise the bitmap's next word. */
  private int position;

  void selectAll(int rows) {
    size = rows;
    dense = true;
    position = 0;
  }

  void clear() {
    selectAll(0);
  }

  /** The number of rows. Call it before taking any. */
  int count() {
    if (dense) {
      return size;
    }
    int count = 0;
    for (int word = 0, words = words(); word < words; word++) {
      count += Long.bitCount(bitmap[word]);
    }
    return count;
  }

  int words() {
    return Bitmaps.words(size);
  }

  /** Keeps the rows that are set in {@code matches}. Call it before taking any. */
  void retain(long[] matches) {
    int words = words();
    long[] kept = asBitmap();
    for (int word = 0; word < words; word++) {
      kept[word] &= matches[word];
    }
  }

  /**
   * Drops the rows whose positions, counted from {@code first}, are set. Call it before taking any.
   */
  void remove(RoaringBitmap positions, int first) {
    if (positions.intersects((long) first, (long) first + size)) {
      long[] kept = asBitmap();
      positions.forEachInRange(
          first, size, (int at) -> kept[(at - first) >>> 6] &= ~(1L << (at - first)));
    }
  }

  /** Moves as many rows as fit into {@code rows}, in order, and returns their number. */
  int take(int[] rows) {
    return dense ? takeRange(rows) : takeBits(rows);
  }

  private long[] asBitmap() {
    if (dense) {
      if (bitmap.length < words()) {
        bitmap = new long[words()];
      }
      Bitmaps.fill(bitmap, size);
      dense = false;
    }
    return bitmap;
  }

  private int takeRange(int[] rows) {
    int first = position;
    int count = Math.min(rows.length, size - first);
    if (steps.length < count) {
      steps = IntStream.range(0, count).toArray();
    }
    // The JIT vectorizes this, but would not first + i.
    int[] offsets = steps;
    for (int i = 0; i < count; i++) {
      rows[i] = first + offsets[i];
    }
    position += count;
    return count;
  }

  /**
   * Appends the rows of a word's set bits. It writes four at a time, even past the last, since a
   * loop's end is hard to predict.
   */
  private static int takeWord(long word, int first, int[] rows, int start) {
    int end = start + Long.bitCount(word);
    long bits = word;
    int at = start;
    do {
      for (int i = 0; i < 4; i++) {
        rows[at + i] = first + Long.numberOfTrailingZeros(bits);
        bits &= bits - 1;
      }
      at += 4;
    } while (bits != 0);
    return end;
  }

  private int takeBits(int[] rows) {
    int count = 0;
    int words = words();
    int word = position;
    for (; word < words && count <= rows.length - Long.SIZE; word++) {
      count = takeWord(bitmap[word], word << 6, rows, count);
    }
    for (; word < words; word++) {
      for (long bits = bitmap[word]; bits != 0; bits &= bits - 1) {
        if (count == rows.length) {
          bitmap[word] = bits;
          position = word;
          return count;
        }
        rows[count++] = (word << 6) + Long.numberOfTrailingZeros(bits);
      }
    }
    position = words;
    return count;
  }
}
