package io.cuboid.engine.scalar.text;

import io.cuboid.spi.vector.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Positions in UTF-8, counted by code point. A range runs from {@code start} up to {@code end}. */
public final class Utf8 {
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  static final long TOP_BITS = EACH_BYTE << 7;

  private Utf8() {}

  public static int length(byte[] data, int start, int end) {
    return end - start - BytesVector.continuationBytes(data, start, end);
  }

  /** Where the character at a position ends. */
  static int next(byte[] data, int start, int end) {
    int at = start + 1;
    while (at < end && continues(data[at])) {
      at++;
    }
    return at;
  }

  /** The character that fills a range. */
  static int codePoint(byte[] data, int start, int end) {
    int character = data[start] & (end - start == 1 ? 0x7F : 0x7F >> (end - start));
    for (int at = start + 1; at < end; at++) {
      character = character << 6 | (data[at] & 0x3F);
    }
    return character;
  }

  /** Writes a character, and returns where it ends. */
  static int put(int character, byte[] into, int start) {
    if (character < 0x80) {
      into[start] = (byte) character;
      return start + 1;
    }
    int length = character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    into[start] = (byte) (0xFF00 >> length | character >> (6 * (length - 1)));
    for (int i = 1; i < length; i++) {
      into[start + i] = (byte) (0x80 | (character >> (6 * (length - 1 - i)) & 0x3F));
    }
    return start + length;
  }

  /** The byte position {@code count} code points after the start, kept within the range. */
  public static int forward(byte[] data, int start, int end, long count) {
    if (count >= end - start) {
      return end;
    }
    int at = start;
    long left = count;
    // Eight bytes at a time while they cannot hold the end; their last character may be cut.
    for (; left >= Long.BYTES && at <= end - Long.BYTES; at += Long.BYTES) {
      left -= length(data, at, at + Long.BYTES);
    }
    while (at < end && continues(data[at])) {
      at++;
    }
    for (; left > 0 && at < end; left--) {
      at = next(data, at, end);
    }
    return at;
  }

  /** The byte position {@code count} code points before the end, kept within the range. */
  public static int backward(byte[] data, int start, int end, long count) {
    int at = end;
    for (long left = count; left > 0 && at > start; left--) {
      do {
        at--;
      } while (at > start && continues(data[at]));
    }
    return at;
  }

  /** Where a range of {@code needle} first occurs in a range of {@code data}, or -1. */
  public static int indexOf(
      byte[] data, int start, int end, byte[] needle, int needleStart, int needleEnd) {
    int length = needleEnd - needleStart;
    if (length == 0) {
      return start;
    }
    byte first = needle[needleStart];
    byte last = needle[needleEnd - 1];
    int lastStart = end - length;
    int at = start;
    // Tests eight start positions at a time, while the array has eight bytes from where a match
    // would end.
    for (; at <= lastStart && data.length - at - length >= Long.BYTES - 1; at += Long.BYTES) {
      long differs =
          ((long) WORDS.get(data, at) ^ (first & 0xFF) * EACH_BYTE)
              | ((long) WORDS.get(data, at + length - 1) ^ (last & 0xFF) * EACH_BYTE);
      // The top bit of each zero byte, and perhaps of a few others.
      long likely = (differs - EACH_BYTE) & ~differs & TOP_BITS;
      for (; likely != 0; likely &= likely - 1) {
        int place = at + (Long.numberOfTrailingZeros(likely) >>> 3);
        if (place <= lastStart
            && Arrays.equals(data, place, place + length, needle, needleStart, needleEnd)) {
          return place;
        }
      }
    }
    for (; at <= lastStart; at++) {
      if (data[at] == first
          && data[at + length - 1] == last
          && Arrays.equals(data, at, at + length, needle, needleStart, needleEnd)) {
        return at;
      }
    }
    return -1;
  }

  /** Where a byte first occurs in a range, or else the range's end. */
  static int skipTo(byte[] data, int start, int end, byte wanted) {
    int at = start;
    for (; at < end && data.length - at >= Long.BYTES; at += Long.BYTES) {
      long differs = (long) WORDS.get(data, at) ^ (wanted & 0xFF) * EACH_BYTE;
      // The lowest bit of these is always that of a zero byte.
      long zeros = (differs - EACH_BYTE) & ~differs & TOP_BITS;
      if (zeros != 0) {
        return Math.min(end, at + (Long.numberOfTrailingZeros(zeros) >>> 3));
      }
    }
    while (at < end && data[at] != wanted) {
      at++;
    }
    return Math.min(at, end);
  }

  private static boolean continues(byte unit) {
    return (unit & 0xC0) == 0x80;
  }
}
