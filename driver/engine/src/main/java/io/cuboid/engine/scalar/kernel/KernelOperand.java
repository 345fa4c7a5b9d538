package io.cuboid.engine.scalar.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.WideVector;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One argument of a kernel. It reads flat and dictionary vectors alike, through buffers that last
 * from batch to batch. Numbers are laid out one for each row; text stays where it is.
 */
public final class KernelOperand {
  private final Type type;
  private final Layout layout;
  private int size;
  private long @Nullable [] nulls;
  private long[] longs = {};
  private long[] highs = {};
  private double[] doubles = {};
  private byte[] data = {};
  private int[] offsets = {};
  private int @Nullable [] codes;

  /**
   * The dictionary whose values fill this operand's own arrays; null while it uses a vector's
   * arrays directly.
   */
  private @Nullable FlatVector dictionary;

  private int filledRows;
  private int decodedCode = -1;
  private String decoded = "";

  public KernelOperand(Type type) {
    this.type = type;
    this.layout = type.layout();
  }

  /** Makes this a view of {@code vector}, until the next call. */
  public void load(Vector vector) {
    size = vector.size();
    if (vector instanceof DictionaryVector coded) {
      expand(coded.codes(), coded.dictionary());
    } else {
      borrow((FlatVector) vector);
    }
  }

  private void borrow(FlatVector vector) {
    dictionary = null;
    codes = null;
    decodedCode = -1;
    nulls = vector.nulls();
    if (vector instanceof LongVector from) {
      longs = from.values();
    } else if (vector instanceof DoubleVector from) {
      doubles = from.values();
    } else if (vector instanceof WideVector from) {
      longs = from.lows();
      highs = from.highs();
    } else if (vector instanceof BytesVector from) {
      data = from.data();
      offsets = from.offsets();
    }
  }

  private void expand(int[] rowCodes, FlatVector values) {
    codes = rowCodes;
    if (values != dictionary) {
      decodedCode = -1;
    } else if (values.size() == 1 && size <= filledRows) {
      return; // A constant, which is still laid out from an earlier batch.
    }
    boolean owned = dictionary != null;
    dictionary = values;
    filledRows = size;
    nulls = Bitmaps.select(values.nulls(), rowCodes, size);
    if (values instanceof LongVector from) {
      longs = gather(from.values(), rowCodes, owned ? longs : null);
    } else if (values instanceof WideVector from) {
      longs = gather(from.lows(), rowCodes, owned ? longs : null);
      highs = gather(from.highs(), rowCodes, owned ? highs : null);
    } else if (values instanceof DoubleVector from) {
      double[] into = owned && doubles.length >= size ? doubles : new double[size];
      double[] source = from.values();
      for (int row = 0; row < size; row++) {
        into[row] = source[rowCodes[row]];
      }
      doubles = into;
    } else if (values instanceof BytesVector from) {
      data = from.data();
      offsets = from.offsets();
      from.prefetch(rowCodes, size);
    }
  }

  private long[] gather(long[] source, int[] rowCodes, long @Nullable [] buffer) {
    long[] into = buffer != null && buffer.length >= size ? buffer : new long[size];
    for (int row = 0; row < size; row++) {
      into[row] = source[rowCodes[row]];
    }
    return into;
  }

  public Type type() {
    return type;
  }

  public Layout layout() {
    return layout;
  }

  /** Whether every row is known to hold the same value. */
  public boolean isConstant() {
    return dictionary != null && dictionary.size() == 1;
  }

  public boolean isNull(int row) {
    return Bitmaps.get(nulls, row);
  }

  /** The NULL bits of 64 rows. Those past the last row are arbitrary. */
  public long nullWord(int word) {
    return nulls == null ? 0 : nulls[word];
  }

  /** The bits of 64 rows of a BOOLEAN that hold a 1, whether or not they are NULL. */
  public long oneWord(int word) {
    int first = word << 6;
    int count = Math.min(64, size - first);
    long bits = 0;
    for (int bit = 0; bit < count; bit++) {
      bits |= (longs[first + bit] & 1) << bit;
    }
    return bits;
  }

  /** The values in the LONG layout, or the low halves in the WIDE one. */
  public long[] longs() {
    return longs;
  }

  public double[] doubles() {
    return doubles;
  }

  /** The high half of an exact number of either layout. */
  public long high(int row) {
    return layout == Layout.WIDE ? highs[row] : longs[row] >> 63;
  }

  /** Whether {@link #longs()} alone holds an exact number. */
  public boolean fitsLong(int row) {
    return layout != Layout.WIDE || highs[row] == longs[row] >> 63;
  }

  /** An n for which no row of an exact number, even a NULL one, is further from 0 than 2^n. */
  public int magnitudeBits() {
    int rows = isConstant() ? Math.min(1, size) : size;
    long magnitudes = 0;
    for (int row = 0; row < rows; row++) {
      magnitudes |= longs[row] ^ (longs[row] >> 63);
    }
    long excess = 0;
    for (int row = 0; layout == Layout.WIDE && row < rows; row++) {
      excess |= highs[row] ^ (longs[row] >> 63);
    }
    return excess != 0 ? 2 * Long.SIZE : Long.SIZE - Long.numberOfLeadingZeros(magnitudes);
  }

  /** An exact number of either layout. */
  public BigDecimal decimal(int row) {
    return fitsLong(row)
        ? BigDecimal.valueOf(longs[row], type.scale())
        : new BigDecimal(WideVector.toBigInteger(highs[row], longs[row]), type.scale());
  }

  /** The array in which a row's bytes run from {@link #start} to {@link #end}. */
  public byte[] data() {
    return data;
  }

  public int start(int row) {
    return offsets[code(row)];
  }

  public int end(int row) {
    return offsets[code(row) + 1];
  }

  /** A row's text. A run of rows with one code, such as a constant's, is decoded once. */
  public String text(int row) {
    int code = code(row);
    if (code != decodedCode) {
      decoded = new String(data, offsets[code], offsets[code + 1] - offsets[code], UTF_8);
      decodedCode = code;
    }
    return decoded;
  }

  private int code(int row) {
    return codes == null ? row : codes[row];
  }

  /** A row that is not NULL, as the object that {@link Values} describes. */
  public Object value(int row) {
    return switch (layout) {
      case LONG -> Values.fromLong(longs[row], type);
      case DOUBLE -> doubles[row];
      case WIDE -> decimal(row);
      case BYTES ->
          type.equals(Type.VARCHAR) ? text(row) : Arrays.copyOfRange(data, start(row), end(row));
    };
  }

  /** A row as an error message shows it. */
  public String show(int row) {
    if (isNull(row)) {
      return "NULL";
    }
    String text = Values.toText(value(row), type);
    if (text.codePointCount(0, text.length()) > 100) {
      text = text.substring(0, text.offsetByCodePoints(0, 100)) + "...";
    }
    return type.isNumeric() || type.equals(Type.BOOLEAN) ? text : "'" + text + "'";
  }

  /** Orders two rows of one type that are not NULL. */
  public int compare(int row, KernelOperand other, int otherRow) {
    return switch (layout) {
      case LONG -> Long.compare(longs[row], other.longs[otherRow]);
      case DOUBLE -> DoubleVector.compare(doubles[row], other.doubles[otherRow]);
      case WIDE ->
          WideVector.compare(highs[row], longs[row], other.highs[otherRow], other.longs[otherRow]);
      case BYTES ->
          Arrays.compareUnsigned(
              data, start(row), end(row), other.data, other.start(otherRow), other.end(otherRow));
    };
  }
}
