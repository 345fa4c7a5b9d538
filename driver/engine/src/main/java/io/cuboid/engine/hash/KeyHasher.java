package io.cuboid.engine.hash;

import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.WideVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's way to hash rows of keys, so that rows which group together hash alike. The high
 * bits are the best mixed.
 */
public final class KeyHasher {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ODD = 0x9E3779B97F4A7C15L;
  private static final long NULL = 0x5851F42D4C957F2DL;

  /** The largest dictionary of text whose entries' hashes are kept. */
  private static final int MOST_KEPT_HASHES = 1 << 17;

  private final long start;
  private final long textSeed;
  private final List<DictionaryHashes> dictionaries = new ArrayList<>();

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads in prefetch.
  private long touched;

  /** Different seeds give unrelated hashes. */
  public KeyHasher(long seed) {
    start = mix(seed, NULL);
    textSeed = mix(start, NULL);
  }

  /** Writes each row's hash. */
  public void hash(Batch keys, long[] hashes) {
    int rows = keys.size();
    Arrays.fill(hashes, 0, rows, start);
    for (int index = 0; index < keys.columns().size(); index++) {
      Vector column = keys.column(index);
      FlatVector values = Vectors.values(column);
      int[] positions = Vectors.positions(column);
      if (values instanceof LongVector longs && longs.nulls() == null) {
        mixWords(longs.values(), positions, rows, hashes);
      } else if (values instanceof BytesVector text) {
        long[] known = column == values ? null : dictionary(index).hashesOf(text, rows);
        if (known != null) {
          mixWords(known, positions, rows, hashes);
        } else {
          if (column != values) {
            prefetch(text, positions, rows);
          }
          mixTexts(text, positions, rows, hashes);
        }
      } else {
        mixNumbers(values, positions, rows, hashes);
      }
    }
  }

  /** Loads both ends of some texts into the cache, in a loop whose misses overlap. */
  void prefetch(BytesVector text, int[] rows, int count) {
    byte[] data = text.data();
    int[] offsets = text.offsets();
    int last = data.length - 1;
    long sum = 0;
    for (int i = 0; last >= 0 && i < count; i++) {
      sum += data[Math.min(last, offsets[rows[i]])] + data[Math.min(last, offsets[rows[i] + 1])];
    }
    touched = sum;
  }

  /** Whether two texts, neither of them NULL, have the same bytes. */
  static boolean equal(BytesVector left, int leftRow, BytesVector right, int rightRow) {
    int length = left.length(leftRow);
    if (length != right.length(rightRow)) {
      return false;
    }
    byte[] a = left.data();
    byte[] b = right.data();
    int i = left.offsets()[leftRow];
    int j = right.offsets()[rightRow];
    if (length < Long.BYTES) {
      return partWord(a, i, length) == partWord(b, j, length);
    }
    int last = length - Long.BYTES;
    return last <= Long.BYTES
        ? ((word(a, i) ^ word(b, j)) | (word(a, i + last) ^ word(b, j + last))) == 0
        : Arrays.equals(a, i, i + length, b, j, j + length);
  }

  private DictionaryHashes dictionary(int column) {
    while (dictionaries.size() <= column) {
      dictionaries.add(new DictionaryHashes());
    }
    return dictionaries.get(column);
  }

  private static void mixWords(long[] words, int[] positions, int rows, long[] hashes) {
    for (int row = 0; row < rows; row++) {
      hashes[row] = mix(hashes[row], words[positions[row]]);
    }
  }

  private void mixTexts(BytesVector text, int[] positions, int rows, long[] hashes) {
    for (int row = 0; row < rows; row++) {
      hashes[row] = mix(hashes[row], hashText(text, positions[row]));
    }
  }

  private static void mixNumbers(FlatVector values, int[] positions, int rows, long[] hashes) {
    long[] nulls = values.nulls();
    for (int row = 0; row < rows; row++) {
      int at = positions[row];
      long hash = hashes[row];
      hashes[row] = Bitmaps.get(nulls, at) ? mix(hash, NULL) : mixNumber(hash, values, at);
    }
  }

  private static long mixNumber(long hash, FlatVector values, int row) {
    if (values instanceof LongVector longs) {
      return mix(hash, longs.values()[row]);
    }
    if (values instanceof DoubleVector doubles) {
      // Adding zero makes -0.0 into 0.0, and this conversion makes all NaNs one.
      return mix(hash, Double.doubleToLongBits(doubles.values()[row] + 0.0));
    }
    WideVector wide = (WideVector) values;
    return mix(mix(hash, wide.highs()[row]), wide.lows()[row]);
  }

  /** Takes 16 bytes for each multiplication. The last 16 may overlap the ones before. */
  private long hashText(BytesVector text, int row) {
    if (Bitmaps.get(text.nulls(), row)) {
      return NULL;
    }
    byte[] data = text.data();
    int from = text.offsets()[row];
    int to = text.offsets()[row + 1];
    long hash = start + (to - from) * ODD;
    if (to - from < Long.BYTES) {
      return fold(partWord(data, from, to - from) ^ textSeed, hash);
    }
    int last = Math.max(from, to - 2 * Long.BYTES);
    for (int at = from; at < last; at += 2 * Long.BYTES) {
      hash = fold(word(data, at) ^ textSeed, word(data, at + Long.BYTES) ^ hash);
    }
    return fold(word(data, last) ^ textSeed, word(data, to - Long.BYTES) ^ hash);
  }

  private static long word(byte[] data, int at) {
    return (long) WORDS.get(data, at);
  }

  /** Fewer than eight bytes as an integer. */
  private static long partWord(byte[] data, int at, int length) {
    if (data.length - at >= Long.BYTES) {
      return word(data, at) & ((1L << (Byte.SIZE * length)) - 1);
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[at + i] & 0xFFL) << (Byte.SIZE * i);
    }
    return word;
  }

  private static long fold(long a, long b) {
    return (a * b) ^ Math.multiplyHigh(a, b);
  }

  private static long mix(long hash, long word) {
    long mixed = (hash ^ word) * ODD;
    return (mixed ^ (mixed >>> 32)) * ODD;
  }

  /** Hashes a whole dictionary once it has brought as many rows as it has entries. */
  private final class DictionaryHashes {
    private @Nullable BytesVector dictionary;
    private long rowsSeen;
    private long @Nullable [] hashes;

    long @Nullable [] hashesOf(BytesVector entries, int rows) {
      if (entries.size() > MOST_KEPT_HASHES) {
        return null;
      }
      if (entries != dictionary) {
        dictionary = entries;
        rowsSeen = 0;
        hashes = null;
      }
      rowsSeen += rows;
      if (hashes == null && entries.size() <= rowsSeen) {
        hashes = new long[entries.size()];
        Arrays.setAll(hashes, code -> hashText(entries, code));
      }
      return hashes;
    }
  }
}
