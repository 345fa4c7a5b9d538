package io.cuboid.columnar.segment;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Up to 255 strings of one to eight bytes, for each of which compressed text has a code of one
 * byte. This is FSST (Boncz, Neumann and Leis, "Fast Random Access String Compression", 2020).
 */
final class SymbolTable {
  /** The code which says that the next byte stands for itself, and the most symbols. */
  static final int ESCAPE = 255;

  /** Symbols are written as whole words, so an output needs this much room past its end. */
  static final int SLACK = Long.BYTES;

  static final int MAX_STORED_BYTES = ESCAPE * (1 + Long.BYTES);

  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final long[] words = new long[ESCAPE + 1];
  private final byte[] lengths = new byte[ESCAPE + 1];
  private int size;

  /** A symbol's bytes, the first one lowest. Those past its length are 0. */
  record Symbol(long word, int length) {
    /** This symbol followed by as much of another as fits. */
    Symbol followedBy(Symbol next) {
      return length == Long.BYTES
          ? this
          : new Symbol(
              word | next.word << (Byte.SIZE * length), Math.min(Long.BYTES, length + next.length));
    }
  }

  SymbolTable(List<Symbol> symbols) {
    for (Symbol symbol : symbols) {
      words[size] = symbol.word();
      lengths[size++] = (byte) symbol.length();
    }
  }

  /** Reads what {@link #write} wrote, from a little-endian buffer. */
  SymbolTable(ByteBuffer stored) {
    for (; stored.hasRemaining(); size++) {
      lengths[size] = stored.get();
      words[size] = stored.getLong();
    }
  }

  void write(ByteBuffer out) {
    for (int code = 0; code < size; code++) {
      out.put(lengths[code]).putLong(words[code]);
    }
  }

  int size() {
    return size;
  }

  Symbol symbol(int code) {
    return new Symbol(words[code], lengths[code]);
  }

  /** Decompresses any number of whole values at once, and returns where their text ends. */
  int decode(byte[] codes, int count, byte[] into, int start) {
    long[] symbolWords = words;
    byte[] symbolLengths = lengths;
    int end = start;
    int at = 0;
    while (at < count) {
      // Without escapes this inner loop has a fixed step, so the JIT unrolls it.
      for (; at < count; at++) {
        int code = codes[at] & 0xFF;
        if (code == ESCAPE) {
          break;
        }
        WORDS.set(into, end, symbolWords[code]);
        end += symbolLengths[code];
      }
      if (at < count) {
        into[end++] = codes[at + 1];
        at += 2;
      }
    }
    return end;
  }
}
