package io.cuboid.spi.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Grows a flat vector row by row. The typed methods must suit the type's layout. */
public final class VectorBuilder {
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 16;

  /** Text of up to this length is copied as two longs, which is quicker than a call. */
  private static final int SHORT_BYTES = 2 * Long.BYTES;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final Type type;
  private final Layout layout;
  // Only the arrays of the type's layout ever grow.
  private long[] longs = {};
  private long[] highs = {};
  private double[] doubles = {};
  private byte[] data = {};
  private int[] offsets = {0};
  private long @Nullable [] nulls;
  private int capacity;
  private int size;

  public VectorBuilder(Type type, int expectedRows) {
    this.type = type;
    this.layout = type.layout();
    reserve(expectedRows);
  }

  public Type type() {
    return type;
  }

  public int size() {
    return size;
  }

  /** The bytes of heap that the builder's arrays take. */
  public long retainedBytes() {
    return 8L * ((long) longs.length + highs.length + doubles.length)
        + 4L * offsets.length
        + data.length
        + (nulls == null ? 0 : 8L * nulls.length);
  }

  /** The bytes that the rows so far take, without the room to grow. */
  public long usedBytes() {
    return switch (layout) {
      case LONG, DOUBLE -> 8L * size;
      case WIDE -> 16L * size;
      case BYTES -> 4L * size + offsets[size];
    };
  }

  /** Makes room at once for more rows, whose text is as long as that of the rows so far. */
  public void expect(int rows) {
    reserve(rows);
    if (layout == Layout.BYTES && size > 0) {
      long bytes = (long) offsets[size] * rows / size;
      reserveBytes(Math.min(bytes + bytes / 16, MAX_ARRAY_LENGTH - offsets[size]));
    }
  }

  public void appendNull() {
    reserve(1);
    if (layout == Layout.BYTES) {
      offsets[size + 1] = offsets[size];
    }
    markNull(size++);
  }

  public void appendLong(long value) {
    reserve(1);
    longs[size++] = value;
  }

  public void appendDouble(double value) {
    reserve(1);
    doubles[size++] = value;
  }

  public void appendWide(long high, long low) {
    reserve(1);
    highs[size] = high;
    longs[size++] = low;
  }

  public void appendWide(BigInteger unscaled) {
    appendWide(unscaled.shiftRight(64).longValue(), unscaled.longValue());
  }

  public void appendBytes(byte[] bytes, int offset, int length) {
    reserve(1);
    copyBytes(bytes, offset, length);
    offsets[size + 1] = offsets[size] + length;
    size++;
  }

  /** Appends an object as {@link Values} describes it for the type. */
  public void append(@Nullable Object value) {
    if (value == null) {
      appendNull();
      return;
    }
    switch (layout) {
      case LONG -> appendLong(Values.toLong(value, type));
      case DOUBLE -> appendDouble((Double) value);
      case WIDE -> appendWide(((BigDecimal) value).setScale(type.scale()).unscaledValue());
      case BYTES -> {
        byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
        appendBytes(bytes, 0, bytes.length);
      }
    }
  }

  /** Appends one row of a vector of the same layout. */
  public void appendRow(Vector vector, int row) {
    if (vector instanceof DictionaryVector coded) {
      appendRow(coded.dictionary(), coded.codes()[row]);
    } else if (vector.isNull(row)) {
      appendNull();
    } else if (vector instanceof LongVector from) {
      appendLong(from.values()[row]);
    } else if (vector instanceof BytesVector from) {
      appendBytes(from.data(), from.offsets()[row], from.length(row));
    } else if (vector instanceof DoubleVector from) {
      appendDouble(from.values()[row]);
    } else if (vector instanceof WideVector from) {
      appendWide(from.highs()[row], from.lows()[row]);
    }
  }

  /** Appends every row of a vector of the same layout. */
  public void appendAll(Vector vector) {
    if (vector instanceof DictionaryVector coded) {
      appendRows(coded.dictionary(), coded.codes(), 0, coded.size());
      return;
    }
    FlatVector flat = (FlatVector) vector;
    int rows = flat.size();
    reserve(rows);
    if (flat instanceof LongVector from) {
      System.arraycopy(from.values(), 0, longs, size, rows);
    } else if (flat instanceof DoubleVector from) {
      System.arraycopy(from.values(), 0, doubles, size, rows);
    } else if (flat instanceof WideVector from) {
      System.arraycopy(from.highs(), 0, highs, size, rows);
      System.arraycopy(from.lows(), 0, longs, size, rows);
    } else if (flat instanceof BytesVector from) {
      int first = from.offsets()[0];
      int start = offsets[size];
      copyBytes(from.data(), first, from.offsets()[rows] - first);
      for (int row = 1; row <= rows; row++) {
        offsets[size + row] = from.offsets()[row] - first + start;
      }
    }
    long[] fromNulls = flat.nulls();
    for (int row = 0; fromNulls != null && row < rows; row++) {
      if (Bitmaps.get(fromNulls, row)) {
        markNull(size + row);
      }
    }
    size += rows;
  }

  /** Appends the rows that a range of {@code rows} names, from a vector of the same layout. */
  public void appendRows(FlatVector vector, int[] rows, int from, int to) {
    reserve(to - from);
    if (vector instanceof LongVector source) {
      gather(source.values(), rows, from, to, longs, size);
    } else if (vector instanceof BytesVector source) {
      gatherBytes(source, rows, from, to);
    } else if (vector instanceof DoubleVector source) {
      double[] values = source.values();
      for (int i = from; i < to; i++) {
        doubles[size + i - from] = values[rows[i]];
      }
    } else if (vector instanceof WideVector source) {
      gather(source.highs(), rows, from, to, highs, size);
      gather(source.lows(), rows, from, to, longs, size);
    }
    if (vector.nulls() != null) {
      for (int i = from; i < to; i++) {
        if (Bitmaps.get(vector.nulls(), rows[i])) {
          markNull(size + i - from);
        }
      }
    }
    size += to - from;
  }

  /** The rows so far, without a copy. They stay valid through later appends, until a clear. */
  public FlatVector build() {
    return switch (layout) {
      case LONG -> new LongVector(type, longs, nulls, size);
      case DOUBLE -> new DoubleVector(type, doubles, nulls, size);
      case WIDE -> new WideVector(type, highs, longs, nulls, size);
      case BYTES -> new BytesVector(type, data, offsets, nulls, size);
    };
  }

  /** Starts again in the same arrays. */
  public void clear() {
    size = 0;
    nulls = null;
  }

  private static void gather(long[] values, int[] rows, int from, int to, long[] into, int start) {
    for (int i = from; i < to; i++) {
      into[start + i - from] = values[rows[i]];
    }
  }

  private void gatherBytes(BytesVector source, int[] rows, int from, int to) {
    long end = offsets[size];
    for (int i = from; i < to; i++) {
      end += source.length(rows[i]);
      offsets[size + 1 + i - from] = (int) end;
    }
    reserveBytes(end - offsets[size]);
    byte[] bytes = source.data();
    int[] starts = source.offsets();
    byte[] into = data;
    for (int i = from, row = size; i < to; i++, row++) {
      int start = starts[rows[i]];
      int at = offsets[row];
      int length = offsets[row + 1] - at;
      if (length <= SHORT_BYTES
          && start <= bytes.length - SHORT_BYTES
          && at <= into.length - SHORT_BYTES) {
        WORDS.set(into, at, (long) WORDS.get(bytes, start));
        WORDS.set(into, at + Long.BYTES, (long) WORDS.get(bytes, start + Long.BYTES));
      } else {
        System.arraycopy(bytes, start, into, at, length);
      }
    }
  }

  private void copyBytes(byte[] bytes, int offset, int length) {
    reserveBytes(length);
    System.arraycopy(bytes, offset, data, offsets[size], length);
  }

  private void reserveBytes(long length) {
    int start = offsets[size];
    if (length > data.length - start) {
      // A large array grows by half, since a fragmented heap may have no room to double it.
      int step = data.length > 2 * Batch.MAX_BYTES ? data.length / 2 : data.length;
      data = Arrays.copyOf(data, grown((long) data.length + step, start + length));
    }
  }

  private void markNull(int row) {
    if (nulls == null) {
      nulls = Bitmaps.allocate(capacity);
    }
    Bitmaps.set(nulls, row);
  }

  private void reserve(int rows) {
    if (rows > capacity - size) {
      resize(grown(2L * capacity, (long) size + rows));
    }
  }

  private void resize(int rows) {
    capacity = rows;
    switch (layout) {
      case LONG -> longs = Arrays.copyOf(longs, rows);
      case DOUBLE -> doubles = Arrays.copyOf(doubles, rows);
      case BYTES -> offsets = Arrays.copyOf(offsets, rows + 1);
      case WIDE -> {
        longs = Arrays.copyOf(longs, rows);
        highs = Arrays.copyOf(highs, rows);
      }
    }
    if (nulls != null) {
      nulls = Arrays.copyOf(nulls, Bitmaps.words(rows));
    }
  }

  private static int grown(long wanted, long needed) {
    return Math.max(checkedLength(needed), (int) Math.min(wanted, MAX_ARRAY_LENGTH));
  }

  /** The length of one array of a vector, unless no array can be so long. */
  public static int checkedLength(long length) {
    if (length > MAX_ARRAY_LENGTH) {
      throw SqlState.LIMIT_EXCEEDED.error("One column of a batch of rows is limited to 2 GB");
    }
    return (int) length;
  }
}
