package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.PackedIntegers;
import java.util.Arrays;

/**
 * Finds the rows whose code passes a filter, from bit slices alone. The highest bit chooses between
 * the answers for the lower and the upper half of the codes, and so on down, until a range of codes
 * passes or fails as a whole.
 */
final class BitSliceMatcher {
  private long[] none = {};
  private long[] all = {};

  /** Two bitmaps for each bit, since both halves' answers are needed at once. */
  private long[][] scratch = {};

  /**
   * A bitmap of the passing rows, valid until the next call; bits past the last row mean nothing.
   */
  long[] match(CodeFilter filter, int words) {
    PackedIntegers codes = filter.codes().packed();
    int bitmaps = 2 * (codes.bits() + 1);
    if (none.length < words || scratch.length < bitmaps) {
      int length = Math.max(words, none.length);
      none = new long[length];
      all = new long[length];
      Arrays.fill(all, -1L);
      scratch = new long[Math.max(bitmaps, scratch.length)][length];
    }
    return match(filter, (int) codes.min(), codes.bits(), 0, words);
  }

  /** The answer for the codes from {@code first} on that differ only in their lowest bits. */
  private long[] match(CodeFilter filter, int first, int bits, int half, int words) {
    int last = (int) Math.min(first + (1L << bits) - 1, filter.codes().packed().max());
    ChunkMatch coverage = filter.coverage(first, last);
    if (coverage != ChunkMatch.SOME) {
      return coverage == ChunkMatch.ALL ? all : none;
    }
    int middle = first + (1 << (bits - 1));
    long[] lower = match(filter, first, bits - 1, 0, words);
    long[] upper = middle > last ? none : match(filter, middle, bits - 1, 1, words);
    long[] result = scratch[2 * bits + half];
    choose(filter.codes().slices()[bits - 1], upper, lower, result, words);
    return result;
  }

  /** Shaped for the JIT, which turns this loop into vector instructions. */
  private static void choose(long[] slice, long[] ifSet, long[] ifClear, long[] result, int words) {
    for (int word = 0; word < words; word++) {
      result[word] = ifClear[word] ^ (slice[word] & (ifSet[word] ^ ifClear[word]));
    }
  }
}
