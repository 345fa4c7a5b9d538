package io.cuboid.engine.column;

import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rearranges and measures batches. */
public final class Batches {
  private static final int OBJECT_BYTES = 64;

  private Batches() {}

  /** The columns at some positions. */
  public static Batch pick(Batch batch, int[] columns) {
    Vector[] picked = new Vector[columns.length];
    for (int i = 0; i < columns.length; i++) {
      picked[i] = batch.column(columns[i]);
    }
    return new Batch(List.of(picked), batch.size());
  }

  /** The columns from {@code from} up to {@code to}. */
  public static Batch columns(Batch batch, int from, int to) {
    return new Batch(batch.columns().subList(from, to), batch.size());
  }

  /** The columns of one batch, then those of another with as many rows. */
  public static Batch beside(Batch left, Batch right) {
    List<Vector> columns = new ArrayList<>(left.columns());
    columns.addAll(right.columns());
    return new Batch(columns, left.size());
  }

  /** A copy of the rows from {@code from} up to {@code to}, made in bulk where columns allow. */
  public static Batch range(Batch batch, int from, int to) {
    Vector[] columns = new Vector[batch.columns().size()];
    Arrays.setAll(columns, index -> range(batch.column(index), from, to));
    return new Batch(List.of(columns), to - from);
  }

  private static Vector range(Vector column, int from, int to) {
    int size = to - from;
    if (column instanceof LongVector longs && longs.nulls() == null) {
      return new LongVector(longs.type(), Arrays.copyOfRange(longs.values(), from, to), null, size);
    }
    int[] rows = new int[size];
    Arrays.setAll(rows, row -> from + row);
    if (!(column instanceof BytesVector text)) {
      return column.select(rows, size);
    }
    int[] offsets = Arrays.copyOfRange(text.offsets(), from, to + 1);
    int first = offsets[0];
    byte[] data = Arrays.copyOfRange(text.data(), first, offsets[size]);
    for (int row = 0; row <= size; row++) {
      offsets[row] -= first;
    }
    return new BytesVector(
        text.type(), data, offsets, Bitmaps.select(text.nulls(), rows, size), size);
  }

  public static Batch of(Vector... columns) {
    return new Batch(List.of(columns), columns[0].size());
  }

  public static Batch nulls(List<Type> types, int rows) {
    return new Batch(types.stream().map(type -> Vector.repeat(type, null, rows)).toList(), rows);
  }

  public static Batch flatten(Batch batch) {
    return new Batch(batch.columns().stream().<Vector>map(Vector::flatten).toList(), batch.size());
  }

  /** A copy that keeps nothing else alive, as a dictionary vector would its dictionary. */
  public static Batch flatCopy(Batch batch) {
    List<Vector> columns = new ArrayList<>();
    for (Vector column : batch.columns()) {
      columns.add(column instanceof FlatVector ? of(column).copy().column(0) : column.flatten());
    }
    return new Batch(columns, batch.size());
  }

  /** The heap that a {@link #flatCopy} takes. */
  public static long flatBytes(Batch batch) {
    long bytes = OBJECT_BYTES;
    for (Vector column : batch.columns()) {
      bytes += OBJECT_BYTES + batch.size() / Byte.SIZE + valueBytes(column);
    }
    return bytes;
  }

  /**
   * How many of {@code rows}, from {@code from} and before {@code to}, fit in {@link
   * Batch#MAX_BYTES}.
   */
  public static int rowsThatFit(Batch batch, int[] rows, int from, int to) {
    long fixed = Batch.fixedBytes(batch.columns().stream().map(Vector::type).toList());
    Vector[] texts =
        batch.columns().stream()
            .filter(column -> column.type().layout() == Layout.BYTES)
            .toArray(Vector[]::new);
    if (texts.length == 0) {
      return Batch.rowsThatFit(fixed, to - from);
    }
    int end = from;
    for (long bytes = 0; end < to && bytes < Batch.MAX_BYTES; end++) {
      bytes += fixed;
      for (Vector text : texts) {
        bytes +=
            text instanceof DictionaryVector coded
                ? ((BytesVector) coded.dictionary()).length(coded.codes()[rows[end]])
                : ((BytesVector) text).length(rows[end]);
      }
    }
    return end - from;
  }

  private static long valueBytes(Vector column) {
    int rows = column.size();
    if (column instanceof BytesVector flat) {
      return 4L * rows + flat.offsets()[rows] - flat.offsets()[0];
    }
    if (column instanceof DictionaryVector coded
        && coded.dictionary() instanceof BytesVector values) {
      long bytes = 4L * rows;
      for (int row = 0; row < rows; row++) {
        bytes += values.length(coded.codes()[row]);
      }
      return bytes;
    }
    return (column.type().layout() == Layout.WIDE ? 16L : 8L) * rows;
  }
}
