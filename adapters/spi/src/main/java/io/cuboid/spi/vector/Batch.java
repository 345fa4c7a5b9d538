package io.cuboid.spi.vector;

import io.cuboid.spi.type.Type;
import java.util.Arrays;
import java.util.List;

/**
 * Some rows of several columns, or of none, as {@code COUNT(*)} reads them.
 *
 * <p>A batch is valid only until its producer is asked for the next, since that may reuse the
 * arrays. Whoever keeps rows longer takes a {@link #copy()}.
 */
public record Batch(List<Vector> columns, int size) {
  /**
   * About the most bytes that a batch's values should take once dictionaries are decoded. Producers
   * end a batch here, so long values and wide tables come in fewer rows, down to one.
   */
  public static final int MAX_BYTES = 2 << 20;

  public Batch {
    columns = List.copyOf(columns);
  }

  /**
   * How many rows of {@code rowBytes} each fit a batch: at least one, and at most {@code maxRows}.
   */
  public static int rowsThatFit(long rowBytes, int maxRows) {
    return (int) Math.max(1, Math.min(maxRows, MAX_BYTES / Math.max(1, rowBytes)));
  }

  /** The bytes that a row of these types takes, apart from the contents of its text. */
  public static long fixedBytes(List<Type> types) {
    long bytes = 0;
    for (Type type : types) {
      bytes +=
          switch (type.layout()) {
            case LONG, DOUBLE -> Long.BYTES;
            case WIDE -> 2 * Long.BYTES;
            case BYTES -> Integer.BYTES;
          };
    }
    return bytes;
  }

  public Vector column(int index) {
    return columns.get(index);
  }

  /** The first {@code count} of {@code rows}, in that order, in arrays of their own. */
  public Batch select(int[] rows, int count) {
    return new Batch(columns.stream().map(column -> column.select(rows, count)).toList(), count);
  }

  /** The rows from {@code from} up to {@code to}, in arrays of their own. */
  public Batch slice(int from, int to) {
    int[] rows = new int[to - from];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = from + i;
    }
    return select(rows, rows.length);
  }

  public Batch copy() {
    return new Batch(columns.stream().map(Batch::copy).toList(), size);
  }

  private static Vector copy(Vector column) {
    if (column instanceof DictionaryVector coded) {
      return new DictionaryVector(
          Arrays.copyOf(coded.codes(), coded.size()), coded.dictionary(), coded.size());
    }
    VectorBuilder copy = new VectorBuilder(column.type(), column.size());
    copy.appendAll(column);
    return copy.build();
  }
}
