package io.cuboid.engine.column;

import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;

/**
 * Gives a vector's values one for each row, as {@link Vectors#longs} does, but decodes a dictionary
 * into an array that it reuses. A new one for each batch would push other data out of the cache.
 */
public final class FlatBuffer {
  private long[] longs = {};
  private double[] doubles = {};

  /** The values of a vector in the LONG layout, valid until the next call. */
  public long[] longs(Vector vector) {
    long[] values = ((LongVector) Vectors.values(vector)).values();
    if (!(vector instanceof DictionaryVector coded)) {
      return values;
    }
    int[] codes = coded.codes();
    long[] into = longs.length < coded.size() ? new long[coded.size()] : longs;
    for (int row = 0, size = coded.size(); row < size; row++) {
      into[row] = values[codes[row]];
    }
    longs = into;
    return into;
  }

  /** The values of a vector in the DOUBLE layout, valid until the next call. */
  public double[] doubles(Vector vector) {
    double[] values = ((DoubleVector) Vectors.values(vector)).values();
    if (!(vector instanceof DictionaryVector coded)) {
      return values;
    }
    int[] codes = coded.codes();
    double[] into = doubles.length < coded.size() ? new double[coded.size()] : doubles;
    for (int row = 0, size = coded.size(); row < size; row++) {
      into[row] = values[codes[row]];
    }
    doubles = into;
    return into;
  }
}
