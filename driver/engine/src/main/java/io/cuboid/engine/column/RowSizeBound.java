package io.cuboid.engine.column;

import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.Vector;

/**
 * A quick upper bound on the bytes of a batch's rows, so that an operator measures them one by one
 * only where that may matter. It reads each dictionary once.
 */
public final class RowSizeBound {
  /** By column, the last values seen and the length of the longest. */
  private final Vector[] values;

  private final int[] longest;

  public RowSizeBound(int columns) {
    values = new Vector[columns];
    longest = new int[columns];
  }

  /** No row of the batch takes more bytes than this. */
  public long of(Batch batch) {
    long bytes = (long) Long.BYTES * values.length;
    for (int column = 0; column < values.length; column++) {
      if (Vectors.values(batch.column(column)) instanceof BytesVector text) {
        if (text != values[column] || text == batch.column(column)) {
          values[column] = text;
          longest[column] = text.maxLength();
        }
        bytes += longest[column];
      }
    }
    return bytes;
  }
}
