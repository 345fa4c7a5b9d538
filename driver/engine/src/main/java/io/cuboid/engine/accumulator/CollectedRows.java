package io.cuboid.engine.accumulator;

import io.cuboid.engine.sort.RadixSorter;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/**
 * The rows that a {@link CollectingAccumulator} held, decoded into columns.
 *
 * @param starts the first row of each group, and then the number of rows
 */
record CollectedRows(Batch rows, int[] starts) {
  static CollectedRows read(Batch states, List<Type> types) {
    BytesVector blobs = (BytesVector) states.column(0).flatten();
    BatchBuilder rows = new BatchBuilder(types, 0);
    int[] starts = new int[states.size() + 1];
    for (int group = 0; group < states.size(); group++) {
      int at = blobs.offsets()[group];
      while (at < blobs.offsets()[group + 1]) {
        at = readRow(blobs.data(), at, rows, types.size());
      }
      starts[group + 1] = rows.size();
    }
    return new CollectedRows(rows.build(), starts);
  }

  /** Appends the row at a position, and returns the position after it. */
  static int readRow(byte[] data, int position, BatchBuilder into, int columns) {
    int at = position;
    for (int column = 0; column < columns; column++) {
      at = readValue(data, at, into.column(column));
    }
    into.endRow();
    return at;
  }

  /** The position after the row at a position. */
  static int skipRow(byte[] data, int position, List<Type> types) {
    int at = position;
    for (Type type : types) {
      if (data[at++] == 0) {
        at +=
            switch (type.layout()) {
              case LONG, DOUBLE -> Long.BYTES;
              case WIDE -> 2 * Long.BYTES;
              case BYTES -> Integer.BYTES + (int) CollectingAccumulator.INTS.get(data, at);
            };
      }
    }
    return at;
  }

  /** Appends the value at a position, and returns the position after it. */
  private static int readValue(byte[] data, int position, VectorBuilder into) {
    int at = position + 1;
    if (data[position] != 0) {
      into.appendNull();
      return at;
    }
    return switch (into.type().layout()) {
      case LONG -> {
        into.appendLong(longAt(data, at));
        yield at + Long.BYTES;
      }
      case DOUBLE -> {
        into.appendDouble(Double.longBitsToDouble(longAt(data, at)));
        yield at + Long.BYTES;
      }
      case WIDE -> {
        into.appendWide(longAt(data, at), longAt(data, at + Long.BYTES));
        yield at + 2 * Long.BYTES;
      }
      case BYTES -> {
        int length = (int) CollectingAccumulator.INTS.get(data, at);
        into.appendBytes(data, at + Integer.BYTES, length);
        yield at + Integer.BYTES + length;
      }
    };
  }

  static long longAt(byte[] data, int at) {
    return (long) CollectingAccumulator.LONGS.get(data, at);
  }

  int groupCount() {
    return starts.length - 1;
  }

  int[] groupOfEachRow() {
    int[] groups = new int[rows.size()];
    for (int group = 0; group < groupCount(); group++) {
      Arrays.fill(groups, starts[group], starts[group + 1], group);
    }
    return groups;
  }

  /** The positions of the rows, with each group's in order. */
  int[] sortEachGroup(List<SortColumn> keys, Cancellation cancellation) {
    RadixSorter sorter = new RadixSorter(rows, keys, cancellation);
    for (int group = 0; group < groupCount(); group++) {
      sorter.sort(starts[group], starts[group + 1]);
    }
    return sorter.rows();
  }
}
