package io.cuboid.engine.scalar.text;

import java.util.Arrays;
import java.util.BitSet;

/** The characters that one position of a regular expression accepts, tested on UTF-8. */
final class CharacterSet {
  private static final int ASCII = 128;

  /** By byte: an ASCII member, or any byte of another character if all of those are members. */
  private final boolean[] bytes = new boolean[256];

  private final boolean negated;

  /** The first and the last code point of each range beyond ASCII, before negation. */
  private final int[] ranges;

  /**
   * The only character that is no member, as in {@code .} and {@code [^/]}, if it is ASCII; or -1.
   */
  private final int soleOutsider;

  /** {@code bounds} has the first and the last code point of each range. */
  CharacterSet(int[] bounds, boolean negated) {
    this.negated = negated;
    int[] wide = new int[bounds.length];
    int count = 0;
    Arrays.fill(bytes, negated);
    for (int i = 0; i < bounds.length; i += 2) {
      if (bounds[i] < ASCII) {
        Arrays.fill(bytes, bounds[i], Math.min(bounds[i + 1] + 1, ASCII), !negated);
      }
      if (bounds[i + 1] >= ASCII) {
        wide[count++] = bounds[i];
        wide[count++] = bounds[i + 1];
      }
    }
    ranges = Arrays.copyOf(wide, count);
    soleOutsider =
        negated && count == 0 && bounds.length == 2 && bounds[0] == bounds[1] ? bounds[0] : -1;
    if (count > 0) {
      Arrays.fill(bytes, ASCII, bytes.length, false);
    }
  }

  /** Where the character at a position ends, or -1 if it is no member or the text has ended. */
  int step(byte[] data, int at, int end) {
    if (at == end) {
      return -1;
    }
    if (data[at] >= 0) {
      return bytes[data[at]] ? at + 1 : -1;
    }
    int next = Utf8.next(data, at, end);
    int character = Utf8.codePoint(data, at, next);
    boolean listed = false;
    for (int i = 0; i < ranges.length; i += 2) {
      listed |= character >= ranges[i] && character <= ranges[i + 1];
    }
    return listed == negated ? -1 : next;
  }

  /** Where the members from a position on end. */
  int span(byte[] data, int start, int end) {
    if (soleOutsider >= 0) {
      return Utf8.skipTo(data, start, end, (byte) soleOutsider);
    }
    boolean[] members = bytes;
    for (int at = start; ; ) {
      while (at < end && members[data[at] & 0xFF]) {
        at++;
      }
      int next = ranges.length == 0 ? -1 : step(data, at, end);
      if (next < 0) {
        return at;
      }
      at = next;
    }
  }

  /** Adds the bytes with which a member may begin. */
  void addFirstBytes(BitSet first) {
    for (int character = 0; character < ASCII; character++) {
      if (bytes[character]) {
        first.set(character);
      }
    }
    if (negated || ranges.length > 0) {
      first.set(0xC0, bytes.length);
    }
  }
}
