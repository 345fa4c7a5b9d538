package io.cuboid.engine.column;

import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.WideVector;
import java.util.stream.IntStream;

/**
 * Reads flat and dictionary vectors alike, without a copy: row {@code i} of a vector is row {@code
 * positions(vector)[i]} of {@code values(vector)}.
 */
public final class Vectors {
  private static final int[] IDENTITY = IntStream.range(0, 1 << 16).toArray();

  private Vectors() {}

  public static FlatVector values(Vector vector) {
    return vector instanceof DictionaryVector coded ? coded.dictionary() : (FlatVector) vector;
  }

  public static int[] positions(Vector vector) {
    return vector instanceof DictionaryVector coded ? coded.codes() : identity(vector.size());
  }

  /**
   * The array 0, 1, 2 and so on, at least {@code count} long. It is shared and must not be changed.
   */
  public static int[] identity(int count) {
    return count <= IDENTITY.length ? IDENTITY : IntStream.range(0, count).toArray();
  }

  /** The values of a vector in the LONG layout, one for each row. */
  public static long[] longs(Vector vector) {
    return ((LongVector) vector.flatten()).values();
  }

  /** The values of a vector in the DOUBLE layout, one for each row. */
  public static double[] doubles(Vector vector) {
    return ((DoubleVector) vector.flatten()).values();
  }

  /** Orders two values of one type that are not NULL. */
  public static int compare(FlatVector left, int leftRow, FlatVector right, int rightRow) {
    if (left instanceof LongVector a) {
      return Long.compare(a.values()[leftRow], ((LongVector) right).values()[rightRow]);
    }
    if (left instanceof BytesVector a) {
      return a.compare(leftRow, (BytesVector) right, rightRow);
    }
    if (left instanceof DoubleVector a) {
      return DoubleVector.compare(a.values()[leftRow], ((DoubleVector) right).values()[rightRow]);
    }
    WideVector a = (WideVector) left;
    WideVector b = (WideVector) right;
    return WideVector.compare(
        a.highs()[leftRow], a.lows()[leftRow], b.highs()[rightRow], b.lows()[rightRow]);
  }
}
