package io.cuboid.engine.scalar.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Positions in UTF-8, counted by code point. A range runs from {@code start} up to {@code end}. */
public final class Utf8 {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

  private Utf8() {}

  public static int length(byte[] data, int start, int end) {
    int count = 0;
    for (int at = start; at < end; at++) {
      count += continues(data[at]) ? 0 : 1;
    }
    return count;
  }

  /** The byte position {@code count} code points after the start, kept within the range. */
  public static int forward(byte[] data, int start, int end, long count) {
    int at = start;
    for (long left = count; left > 0 && at < end; left--) {
      do {
        at++;
      } while (at < end && continues(data[at]));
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
      long likely = (differs - EACH_BYTE) & ~differs & (EACH_BYTE << 7);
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

  /** Text with each code point mapped by itself, so that its length in them stays the same. */
  public static String map(String text, IntUnaryOperator change) {
    StringBuilder mapped = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      mapped.appendCodePoint(change.applyAsInt(text.codePointAt(at)));
    }
    return mapped.toString();
  }

  public static boolean isAscii(byte[] data, int start, int end) {
    int bits = 0;
    for (int at = start; at < end; at++) {
      bits |= data[at];
    }
    return bits >= 0;
  }

  private static boolean continues(byte unit) {
    return (unit & 0xC0) == 0x80;
  }
}
