package io.cuboid.spi.vector;

import io.cuboid.spi.type.Type;
import java.util.List;

/** Grows a batch: append one value to each {@link #column}, then call {@link #endRow()}. */
public final class BatchBuilder {
  private final List<VectorBuilder> columns;
  private int size;

  public BatchBuilder(List<Type> types, int expectedRows) {
    columns = types.stream().map(type -> new VectorBuilder(type, expectedRows)).toList();
  }

  public VectorBuilder column(int index) {
    return columns.get(index);
  }

  /** Makes room at once for more rows like those so far. */
  public void expect(int rows) {
    columns.forEach(column -> column.expect(rows));
  }

  public void endRow() {
    size++;
  }

  public void appendRow(Batch batch, int row) {
    for (int index = 0; index < columns.size(); index++) {
      columns.get(index).appendRow(batch.column(index), row);
    }
    size++;
  }

  public void appendAll(Batch batch) {
    for (int index = 0; index < columns.size(); index++) {
      columns.get(index).appendAll(batch.column(index));
    }
    size += batch.size();
  }

  /** Appends the first {@code count} of {@code rows}. */
  public void appendRows(Batch batch, int[] rows, int count) {
    for (int index = 0; index < columns.size(); index++) {
      Vector column = batch.column(index);
      if (column instanceof FlatVector flat) {
        columns.get(index).appendRows(flat, rows, 0, count);
      } else {
        columns.get(index).appendAll(column.select(rows, count));
      }
    }
    size += count;
  }

  public int size() {
    return size;
  }

  public long retainedBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }

  /** The bytes that the rows so far take, without the room to grow. */
  public long usedBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.usedBytes();
    }
    return bytes;
  }

  /** Whether the rows so far make a batch, by their number or by their bytes. */
  public boolean isFull(int maxRows) {
    return size >= maxRows || usedBytes() >= Batch.MAX_BYTES;
  }

  /** The rows so far, without a copy. They stay valid through later appends, until a clear. */
  public Batch build() {
    return new Batch(columns.stream().<Vector>map(VectorBuilder::build).toList(), size);
  }

  /** Starts again in the same arrays. */
  public void clear() {
    columns.forEach(VectorBuilder::clear);
    size = 0;
  }
}
