package io.cuboid.columnar.segment;

import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.WideVector;
import org.jspecify.annotations.Nullable;

/** Decodes chosen rows of a plain chunk into a vector, which is valid until the next read. */
final class PlainReader implements AutoCloseable {
  private final Type type;
  private final PackedReader nulls = new PackedReader();
  private final PackedReader values = new PackedReader();
  private final PackedReader highs = new PackedReader();
  private @Nullable TextReader text;
  private long[] longs = {};
  private long[] highLongs = {};
  private double[] doubles = {};

  PlainReader(Type type) {
    this.type = type;
  }

  void moveTo(BlockReader access, ColumnChunk.Plain chunk, int rows) {
    nulls.moveTo(access, chunk.nulls(), rows);
    values.moveTo(access, chunk.values(), rows);
    highs.moveTo(access, chunk.highs(), rows);
    if (type.layout() == Layout.BYTES) {
      if (text == null) {
        text = new TextReader();
      }
      text.moveTo(access, chunk.pages(), values);
    }
  }

  FlatVector read(int[] rows, int count) {
    long[] nullRows = nulls.gatherFlags(rows, count);
    if (text != null) {
      return text.read(type, rows, count, nullRows);
    }
    makeRoom(count);
    values.gather(rows, count, longs);
    if (type.layout() == Layout.WIDE) {
      highs.gather(rows, count, highLongs);
    } else if (type.layout() == Layout.DOUBLE) {
      for (int i = 0; i < count; i++) {
        doubles[i] = Double.longBitsToDouble(ColumnChunk.Plain.flipNegative(longs[i]));
      }
    }
    return vector(nullRows, count);
  }

  /** Fetches the lengths of text, and none of its bytes. */
  void lengths(int[] rows, int count, int[] into) {
    values.gather(rows, count, into);
  }

  /** The rows' NULLs, over whatever values the buffers hold. */
  FlatVector readNulls(int[] rows, int count) {
    makeRoom(count);
    return vector(nulls.gatherFlags(rows, count), count);
  }

  private void makeRoom(int count) {
    if (longs.length < count) {
      longs = new long[count];
      highLongs = new long[type.layout() == Layout.WIDE ? count : 0];
      doubles = new double[type.layout() == Layout.DOUBLE ? count : 0];
    }
  }

  private FlatVector vector(long @Nullable [] nullRows, int count) {
    return switch (type.layout()) {
      case LONG -> new LongVector(type, longs, nullRows, count);
      case WIDE -> new WideVector(type, highLongs, longs, nullRows, count);
      case DOUBLE -> new DoubleVector(type, doubles, nullRows, count);
      case BYTES -> new BytesVector(type, new byte[0], new int[count + 1], nullRows, count);
    };
  }

  @Override
  public void close() {
    if (text != null) {
      text.close();
    }
  }
}
