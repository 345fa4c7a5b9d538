package io.cuboid.engine.sort;

import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.WideVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/**
 * One key of a sort. Each value is normalized into one or more longs, called words, whose signed
 * order is the values' order. Rows that tie on the word at one depth may differ at the next.
 */
public record SortColumn(int column, boolean descending, boolean nullsFirst) {
  private static final VarHandle BIG_ENDIAN =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** The bytes of text in one word. Its last byte counts the bytes that are left, up to 8. */
  private static final int BYTES_PER_WORD = 7;

  public static List<SortColumn> of(List<SortKey> keys, ProjectionBuilder columns) {
    return keys.stream()
        .map(key -> new SortColumn(columns.add(key.value()), key.descending(), key.nullsFirst()))
        .toList();
  }

  /** Orders two rows by several keys. */
  public static int compare(
      List<SortColumn> keys, Batch left, int leftRow, Batch right, int rightRow) {
    for (int i = 0; i < keys.size(); i++) {
      SortColumn key = keys.get(i);
      int order = key.compare(left.column(key.column), leftRow, right.column(key.column), rightRow);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /** Orders two values as this key does. */
  public int compare(Vector left, int leftRow, Vector right, int rightRow) {
    FlatVector a = Vectors.values(left);
    FlatVector b = Vectors.values(right);
    int i = left instanceof DictionaryVector coded ? coded.codes()[leftRow] : leftRow;
    int j = right instanceof DictionaryVector coded ? coded.codes()[rightRow] : rightRow;
    boolean leftNull = a.isNull(i);
    boolean rightNull = b.isNull(j);
    if (leftNull || rightNull) {
      return nullsFirst
          ? Boolean.compare(rightNull, leftNull)
          : Boolean.compare(leftNull, rightNull);
    }
    return descending ? Vectors.compare(b, j, a, i) : Vectors.compare(a, i, b, j);
  }

  /**
   * Writes a first word for each row, NULLs included. Rows whose words differ are in that order.
   */
  public void prefixes(Batch batch, long[] words) {
    prefixes(batch.column(column), words);
  }

  void prefixes(Vector vector, long[] words) {
    FlatVector values = Vectors.values(vector);
    int[] positions = Vectors.positions(vector);
    words(values, positions, 0, vector.size(), 0, words);
    long[] nulls = values.nulls();
    for (int row = 0; nulls != null && row < vector.size(); row++) {
      if (Bitmaps.get(nulls, positions[row])) {
        words[row] = nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
      }
    }
  }

  /**
   * Writes the word at a depth of {@code rows[i]} to {@code words[i]}, for a range of {@code i}.
   */
  void words(FlatVector values, int[] rows, int from, int to, int depth, long[] words) {
    long flip = descending ? -1 : 0;
    if (values instanceof LongVector longs) {
      long[] array = longs.values();
      for (int i = from; i < to; i++) {
        words[i] = array[rows[i]] ^ flip;
      }
    } else if (values instanceof DoubleVector doubles) {
      for (int i = from; i < to; i++) {
        long bits = Double.doubleToLongBits(doubles.values()[rows[i]] + 0.0);
        words[i] = bits ^ (bits >> 63 >>> 1) ^ flip;
      }
    } else if (values instanceof BytesVector bytes) {
      for (int i = from; i < to; i++) {
        words[i] = textWord(bytes, rows[i], depth) ^ flip;
      }
    } else if (values instanceof WideVector wide) {
      for (int i = from; i < to; i++) {
        words[i] = wideWord(wide, rows[i], depth) ^ flip;
      }
    }
  }

  /** Whether values that share this word may still differ. */
  boolean mayDifferDeeper(FlatVector values, long word, int depth) {
    if (values instanceof BytesVector) {
      return ((descending ? ~word : word) & 0xFF) > BYTES_PER_WORD;
    }
    return values instanceof WideVector
        && (depth == 1 || (depth == 0 && (word == Long.MIN_VALUE || word == Long.MAX_VALUE)));
  }

  private static long textWord(BytesVector bytes, int row, int depth) {
    byte[] data = bytes.data();
    int at = bytes.offsets()[row] + depth * BYTES_PER_WORD;
    int left = bytes.offsets()[row + 1] - at;
    int taken = Math.min(left, BYTES_PER_WORD);
    long word = 0;
    if (data.length - at >= Long.BYTES) {
      word = (long) BIG_ENDIAN.get(data, at) & ~(-1L >>> (Byte.SIZE * taken));
    } else {
      for (int i = 0; i < taken; i++) {
        word |= (data[at + i] & 0xFFL) << (56 - Byte.SIZE * i);
      }
    }
    return (word | Math.min(left, BYTES_PER_WORD + 1)) ^ Long.MIN_VALUE;
  }

  /**
   * The word of a 128-bit decimal: first the value clamped to a long, which nearly always decides;
   * then its two halves.
   */
  private static long wideWord(WideVector wide, int row, int depth) {
    long high = wide.highs()[row];
    long low = wide.lows()[row];
    return switch (depth) {
      case 0 -> wide.fitsLong(row) ? low : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
      case 1 -> high;
      default -> low ^ Long.MIN_VALUE;
    };
  }
}
