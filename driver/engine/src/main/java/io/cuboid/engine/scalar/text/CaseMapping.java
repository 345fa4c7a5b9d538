package io.cuboid.engine.scalar.text;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Changes the case of UTF-8, each code point by itself, so that their number stays the same. */
public final class CaseMapping {
  public static final CaseMapping UPPER = new CaseMapping(Character::toUpperCase, 'a');
  public static final CaseMapping LOWER = new CaseMapping(Character::toLowerCase, 'A');

  private final IntUnaryOperator change;

  /** The results for the characters of up to two bytes, which most alphabets with case are. */
  private final int[] common;

  /** Added to ASCII bytes, these set the top bit of those from, and past, the letters to change. */
  private final long fromFirst;

  private final long pastLast;

  private CaseMapping(IntUnaryOperator change, char firstLetter) {
    this.change = change;
    common = IntStream.range(0, 0x800).map(change).toArray();
    fromFirst = (0x80L - firstLetter) * Utf8.EACH_BYTE;
    pastLast = (0x80L - firstLetter - 26) * Utf8.EACH_BYTE;
  }

  /** The room that the result for so many bytes may need. */
  public static int maxLength(int bytes) {
    return (int) Math.min(Integer.MAX_VALUE - 16, bytes + bytes / 2L + Long.BYTES);
  }

  public int map(int character) {
    return character < common.length ? common[character] : change.applyAsInt(character);
  }

  /** Writes a range's result at the start of an array, and returns its length. */
  public int map(byte[] data, int start, int end, byte[] into) {
    int length = 0;
    for (int at = start; at < end; ) {
      if (data[at] >= 0 && data.length - at >= Long.BYTES) {
        // All eight bytes are written, and those before the first that is not ASCII are kept.
        long word = (long) Utf8.WORDS.get(data, at);
        long letters = (word + fromFirst) & ~(word + pastLast) & Utf8.TOP_BITS;
        Utf8.WORDS.set(into, length, word ^ (letters >>> 2));
        int ascii = Math.min(end - at, Long.numberOfTrailingZeros(word & Utf8.TOP_BITS) >>> 3);
        at += ascii;
        length += ascii;
      } else {
        int next = Utf8.next(data, at, end);
        length = Utf8.put(map(Utf8.codePoint(data, at, next)), into, length);
        at = next;
      }
    }
    return length;
  }
}
