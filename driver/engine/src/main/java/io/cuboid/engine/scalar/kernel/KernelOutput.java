package io.cuboid.engine.scalar.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The result of a kernel, in buffers that last from batch to batch. Numbers may be set in any
 * order; text is appended in the order of the rows.
 */
public final class KernelOutput {
  /** The longest text or binary value that an expression may build, in bytes. */
  public static final int MAX_VALUE_BYTES = 16 << 20;

  /** Leaves room for any expression that adds little to a full batch. */
  private static final int MAX_BATCH_BYTES = 2 * Batch.MAX_BYTES;

  /**
   * Thrown when several rows together build more text than a batch holds. The caller tries again
   * with fewer rows.
   */
  public static final class Overflow extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Overflow() {
      super(null, null, false, false);
    }
  }

  private final Type type;
  private final Layout layout;
  private int size;
  private int capacity;
  private long[] nulls = {};
  private long[] longs = {};
  private long[] highs = {};
  private double[] doubles = {};
  private byte[] data = {};
  private int[] offsets = {0};
  private int openRow;
  private int used;

  public KernelOutput(Type type) {
    this.type = type;
    this.layout = type.layout();
  }

  /** Starts a batch in which the {@code skipped} rows are NULL. */
  public void begin(int rows, long[] skipped) {
    if (rows > capacity) {
      capacity = rows;
      nulls = Bitmaps.allocate(rows);
      longs = layout == Layout.LONG || layout == Layout.WIDE ? new long[rows] : longs;
      highs = layout == Layout.WIDE ? new long[rows] : highs;
      doubles = layout == Layout.DOUBLE ? new double[rows] : doubles;
      offsets = layout == Layout.BYTES ? new int[rows + 1] : offsets;
    }
    size = rows;
    openRow = 0;
    used = 0;
    System.arraycopy(skipped, 0, nulls, 0, Bitmaps.words(rows));
  }

  /** The rows written, valid until the next {@link #begin}. */
  public FlatVector finish() {
    if ((size & 63) != 0) {
      nulls[size >>> 6] &= (1L << size) - 1;
    }
    long any = 0;
    for (int word = 0; word < Bitmaps.words(size); word++) {
      any |= nulls[word];
    }
    long[] marks = any == 0 ? null : nulls;
    return switch (layout) {
      case LONG -> new LongVector(type, longs, marks, size);
      case DOUBLE -> new DoubleVector(type, doubles, marks, size);
      case WIDE -> new WideVector(type, highs, longs, marks, size);
      case BYTES -> {
        open(size);
        yield new BytesVector(type, data, offsets, marks, size);
      }
    };
  }

  public Type type() {
    return type;
  }

  public int size() {
    return size;
  }

  /** Whether a row is NULL so far. A kernel must raise no error for such a row. */
  public boolean isNull(int row) {
    return (nulls[row >>> 6] & (1L << row)) != 0;
  }

  public void setNull(int row) {
    Bitmaps.set(nulls, row);
  }

  /** Makes NULL those of 64 rows whose bits are set. */
  public void setNulls(int word, long bits) {
    nulls[word] |= bits;
  }

  /** Makes NULL the rows that are NULL in {@code operand}. */
  public void inheritNulls(KernelOperand operand) {
    for (int word = 0; word < Bitmaps.words(size); word++) {
      nulls[word] |= operand.nullWord(word);
    }
  }

  public long[] longs() {
    return longs;
  }

  public double[] doubles() {
    return doubles;
  }

  /** Sets an unscaled value in the LONG or the WIDE layout. */
  public void setLong(int row, long value) {
    longs[row] = value;
    if (layout == Layout.WIDE) {
      highs[row] = value >> 63;
    }
  }

  /** Completes the WIDE layout, if that is the output's, after a loop has filled just the longs. */
  public void extendSigns() {
    for (int row = 0; layout == Layout.WIDE && row < size; row++) {
      highs[row] = longs[row] >> 63;
    }
  }

  public void setWide(int row, long high, long low) {
    highs[row] = high;
    longs[row] = low;
  }

  /** Sets an object as {@link Values} describes it, or a BigDecimal of any exact type's scale. */
  public void set(int row, @Nullable Object value) {
    if (value == null) {
      setNull(row);
    } else if (value instanceof BigDecimal decimal) {
      BigInteger unscaled = decimal.unscaledValue();
      longs[row] = unscaled.longValue();
      if (layout == Layout.WIDE) {
        highs[row] = unscaled.shiftRight(64).longValue();
      }
    } else if (layout == Layout.LONG) {
      longs[row] = Values.toLong(value, type);
    } else if (layout == Layout.DOUBLE) {
      doubles[row] = (Double) value;
    } else {
      byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
      append(row, bytes, 0, bytes.length);
    }
  }

  /** Takes the same row of an operand of this type, NULL or not. Text is appended. */
  public void copy(int row, KernelOperand from) {
    copy(row, from, row);
  }

  public void copy(int row, KernelOperand from, int fromRow) {
    if (from.isNull(fromRow)) {
      setNull(row);
      return;
    }
    switch (layout) {
      case LONG -> longs[row] = from.longs()[fromRow];
      case DOUBLE -> doubles[row] = from.doubles()[fromRow];
      case WIDE -> setWide(row, from.high(fromRow), from.longs()[fromRow]);
      case BYTES -> append(row, from.data(), from.start(fromRow), from.end(fromRow));
    }
  }

  /** Adds the bytes from {@code start} to {@code end} to a row's value. */
  public void append(int row, byte[] bytes, int start, int end) {
    open(row);
    int length = end - start;
    checkLength((long) used - offsets[row] + length);
    if (length > data.length - used) {
      grow(used + length);
    }
    System.arraycopy(bytes, start, data, used, length);
    used += length;
  }

  /**
   * Refuses a value of {@code bytes} bytes, if that is past the limit, before anything builds it.
   */
  public static void checkLength(long bytes) {
    if (bytes > MAX_VALUE_BYTES) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A value that an expression builds is limited to " + (MAX_VALUE_BYTES >> 20) + " MB");
    }
  }

  private void open(int row) {
    while (openRow < row) {
      offsets[++openRow] = used;
    }
  }

  private void grow(int needed) {
    int limit = size > 1 ? MAX_BATCH_BYTES : MAX_VALUE_BYTES;
    if (needed > limit) {
      throw new Overflow();
    }
    data = Arrays.copyOf(data, (int) Math.min(limit, Math.max(needed, 2L * data.length)));
  }
}
