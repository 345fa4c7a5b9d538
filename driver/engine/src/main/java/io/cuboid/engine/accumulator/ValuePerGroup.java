package io.cuboid.engine.accumulator;

import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.VectorBuilder;
import io.cuboid.spi.vector.WideVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One replaceable value of any type for each group, at first NULL. */
final class ValuePerGroup {
  private static final int ARRAY_HEADER_BYTES = 24;

  private final Type type;
  private boolean[] present = {};

  // Only the arrays of the type's layout ever grow.
  private long[] longs = {};
  private long[] highs = {};
  private double[] doubles = {};
  private byte[][] texts = {};
  private long textBytes;

  ValuePerGroup(Type type) {
    this.type = type;
  }

  static long @Nullable [] nulls(boolean[] present, int from, int to) {
    long[] nulls = null;
    for (int group = from; group < to; group++) {
      if (!present[group]) {
        nulls = nulls != null ? nulls : Bitmaps.allocate(to - from);
        Bitmaps.set(nulls, group - from);
      }
    }
    return nulls;
  }

  void grow(int groups) {
    present = Arrays.copyOf(present, groups);
    switch (type.layout()) {
      case LONG -> longs = Arrays.copyOf(longs, groups);
      case DOUBLE -> doubles = Arrays.copyOf(doubles, groups);
      case BYTES -> texts = Arrays.copyOf(texts, groups);
      case WIDE -> {
        longs = Arrays.copyOf(longs, groups);
        highs = Arrays.copyOf(highs, groups);
      }
    }
  }

  boolean isNull(int group) {
    return !present[group];
  }

  void set(int group, FlatVector values, int row) {
    present[group] = !values.isNull(row);
    if (values instanceof LongVector from) {
      longs[group] = from.values()[row];
    } else if (values instanceof DoubleVector from) {
      doubles[group] = from.values()[row];
    } else if (values instanceof WideVector from) {
      highs[group] = from.highs()[row];
      longs[group] = from.lows()[row];
    } else if (values instanceof BytesVector from && present[group]) {
      int length = from.length(row);
      byte[] old = texts[group];
      if (old == null || old.length != length) {
        textBytes += length - (old == null ? -ARRAY_HEADER_BYTES : old.length);
        texts[group] = new byte[length];
      }
      System.arraycopy(from.data(), from.offsets()[row], texts[group], 0, length);
    }
  }

  /** Orders a value against a group's, neither being NULL. */
  int compare(FlatVector values, int row, int group) {
    if (values instanceof LongVector from) {
      return Long.compare(from.values()[row], longs[group]);
    }
    if (values instanceof DoubleVector from) {
      return DoubleVector.compare(from.values()[row], doubles[group]);
    }
    if (values instanceof WideVector from) {
      return WideVector.compare(from.highs()[row], from.lows()[row], highs[group], longs[group]);
    }
    BytesVector from = (BytesVector) values;
    byte[] text = texts[group];
    return Arrays.compareUnsigned(
        from.data(), from.offsets()[row], from.offsets()[row + 1], text, 0, text.length);
  }

  FlatVector vector(int from, int to) {
    VectorBuilder vector = new VectorBuilder(type, to - from);
    Layout layout = type.layout();
    for (int group = from; group < to; group++) {
      if (!present[group]) {
        vector.appendNull();
        continue;
      }
      switch (layout) {
        case LONG -> vector.appendLong(longs[group]);
        case DOUBLE -> vector.appendDouble(doubles[group]);
        case WIDE -> vector.appendWide(highs[group], longs[group]);
        case BYTES -> vector.appendBytes(texts[group], 0, texts[group].length);
      }
    }
    return vector.build();
  }

  long retainedBytes() {
    return present.length
        + 8L * ((long) longs.length + highs.length + doubles.length + texts.length)
        + textBytes;
  }
}
