package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.SymbolTable.ESCAPE;

import java.util.Arrays;

/** Compresses text with a {@link SymbolTable}, taking the longest symbol at each position. */
final class SymbolEncoder {
  private static final int BUCKET_BITS = 12;

  /** A code, with the number of bytes that it stands for above it. */
  private static final short ESCAPED = match(ESCAPE, 1);

  /** The match among the symbols of one byte, and among those of up to two. */
  private final short[] byOneByte = new short[1 << 8];

  private final short[] byTwoBytes = new short[1 << 16];

  /** Longer symbols are chained from a hash of three bytes, longest first, up to an ESCAPE. */
  private final byte[] buckets = new byte[1 << BUCKET_BITS];

  private final byte[] chained = new byte[ESCAPE + 1];
  private final long[] words = new long[ESCAPE + 1];
  private final byte[] lengths = new byte[ESCAPE + 1];

  void use(SymbolTable table) {
    Arrays.fill(byOneByte, ESCAPED);
    Arrays.fill(buckets, (byte) ESCAPE);
    for (int code = 0; code < table.size(); code++) {
      words[code] = table.symbol(code).word();
      lengths[code] = (byte) table.symbol(code).length();
      if (lengths[code] == 1) {
        byOneByte[(int) words[code]] = match(code, 1);
      }
    }
    for (int first = 0; first < byTwoBytes.length; first += byOneByte.length) {
      System.arraycopy(byOneByte, 0, byTwoBytes, first, byOneByte.length);
    }
    for (int length = 2; length <= Long.BYTES; length++) {
      for (int code = 0; code < table.size(); code++) {
        if (lengths[code] == length && length == 2) {
          byTwoBytes[(int) words[code]] = match(code, 2);
        } else if (lengths[code] == length) {
          chained[code] = buckets[bucket(words[code])];
          buckets[bucket(words[code])] = (byte) code;
        }
      }
    }
  }

  /** Appends the codes of a range, at most twice its length, and returns where they end. */
  int encode(byte[] data, int start, int end, byte[] into, int position) {
    int out = position;
    for (int at = start; at < end; ) {
      long word =
          data.length - at >= Long.BYTES ? (long) SymbolTable.WORDS.get(data, at) : tail(data, at);
      int match = longest(word, end - at);
      into[out++] = (byte) match;
      if (match == ESCAPED) {
        into[out++] = (byte) word;
      }
      at += match >>> Byte.SIZE;
    }
    return out;
  }

  /** The longest symbol of at most {@code room} bytes that a word begins with. */
  private int longest(long word, int room) {
    for (int code = buckets[bucket(word)] & 0xFF; code != ESCAPE; code = chained[code] & 0xFF) {
      int length = lengths[code];
      if ((word ^ words[code]) << (Long.SIZE - Byte.SIZE * length) == 0 && length <= room) {
        return match(code, length);
      }
    }
    return room > 1 ? byTwoBytes[(int) word & 0xFFFF] : byOneByte[(int) word & 0xFF];
  }

  private static short match(int code, int length) {
    return (short) (length << Byte.SIZE | code);
  }

  private static int bucket(long word) {
    return (((int) word << Byte.SIZE) * 0x9E37_79B1) >>> (Integer.SIZE - BUCKET_BITS);
  }

  private static long tail(byte[] data, int start) {
    long word = 0;
    for (int at = data.length - 1; at >= start; at--) {
      word = word << Byte.SIZE | (data[at] & 0xFF);
    }
    return word;
  }
}
