package io.cuboid.engine.aggregate;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/**
 * Rows that wait for one shard's table, with the hashes of their keys. Pages are reused, since new
 * ones would live long enough for the garbage collector to copy them.
 */
final class RowPage {
  private final GroupInput input;
  private final VectorBuilder[] columns;
  private int[] hashes;
  private int size;

  RowPage(GroupInput input, List<Type> types, int capacity) {
    this.input = input;
    columns =
        types.stream().map(type -> new VectorBuilder(type, capacity)).toArray(VectorBuilder[]::new);
    hashes = new int[capacity];
  }

  GroupInput input() {
    return input;
  }

  int size() {
    return size;
  }

  /**
   * Appends some rows. For each {@code i} in the range, a row has the hash {@code rowHashes[i]},
   * and in column {@code c} the value at {@code positions[c][i]} of {@code values[c]}.
   */
  void append(FlatVector[] values, int[][] positions, int[] rowHashes, int from, int to) {
    for (int column = 0; column < columns.length; column++) {
      columns[column].appendRows(values[column], positions[column], from, to);
    }
    int count = to - from;
    if (size + count > hashes.length) {
      hashes = Arrays.copyOf(hashes, Math.max(size + count, 2 * hashes.length));
    }
    System.arraycopy(rowHashes, from, hashes, size, count);
    size += count;
  }

  Batch rows() {
    Vector[] vectors = new Vector[columns.length];
    Arrays.setAll(vectors, column -> columns[column].build());
    return new Batch(List.of(vectors), size);
  }

  int[] hashes() {
    return hashes;
  }

  void clear() {
    for (VectorBuilder column : columns) {
      column.clear();
    }
    size = 0;
  }

  long usedBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.usedBytes();
    }
    return bytes;
  }

  long retainedBytes() {
    long bytes = 4L * hashes.length;
    for (VectorBuilder column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }
}
