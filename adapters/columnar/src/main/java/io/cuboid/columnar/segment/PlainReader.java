package io.cuboid.columnar.segment;

import io.cuboid.spi.scan.KeySet;
import io.cuboid.spi.scan.LengthUnit;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import io.cuboid.spi.vector.WideVector;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decodes chosen rows of a plain chunk into a vector, which is valid until the next read. */
final class PlainReader implements AutoCloseable {
  /** All of a large dictionary is decoded this many entries at a time, which stay in the cache. */
  private static final int STEP = 1 << 11;

  private final Type type;
  private final PackedReader nulls;
  private final PackedReader values;
  private final PackedReader highs;
  private @Nullable BlockReader access;
  private Encoding encoding = Encoding.NONE;
  private int size;
  private @Nullable TextReader text;
  private @Nullable ZlibTextReader zlibText;
  private @Nullable RunReader runs;
  private long min;
  private boolean textInPlace;
  private long[] longs = {};
  private long[] highLongs = {};
  private double[] doubles = {};
  private int[] ints = {};
  private int[] standInCodes = {};
  private int[] offsets = {0};
  private byte[] data = {};

  /** Unless {@code ascending}, rows may be asked for in any order and more than once. */
  PlainReader(Type type, boolean ascending) {
    this.type = type;
    nulls = new PackedReader(ascending);
    values = new PackedReader(ascending);
    highs = new PackedReader(ascending);
  }

  void moveTo(BlockReader access, ColumnChunk.Plain chunk, int rows) {
    this.access = access;
    nulls.moveTo(access, chunk.nulls(), rows);
    min = chunk.values().min();
    values.moveTo(
        access,
        chunk.encoding() instanceof Encoding.Scaled scaled ? scaled.integers() : chunk.values(),
        rows);
    if (chunk.encoding() instanceof Encoding.Runs stored) {
      runs = runs == null ? new RunReader() : runs;
      runs.moveTo(access, stored, rows);
    }
    highs.moveTo(access, chunk.highs(), rows);
    encoding = chunk.encoding();
    size = rows;
    textInPlace = false;
  }

  FlatVector read(int[] rows, int count) {
    long[] nullRows = nullFlags(rows, count);
    if (type.layout() == Layout.BYTES) {
      offsets = offsets.length <= count ? new int[count + 1] : offsets;
      int needed =
          VectorBuilder.checkedLength((long) findEnds(rows, count, offsets, 0) + SymbolTable.SLACK);
      if (data.length < needed) {
        data = new byte[Math.max(needed, 2 * data.length)];
      }
      readText(rows, count, data, 0);
      return new BytesVector(type, data, offsets, nullRows, count);
    }
    makeRoom(count);
    if (encoding instanceof Encoding.Runs) {
      Objects.requireNonNull(runs).gather(rows, count, longs);
    } else {
      values.gather(rows, count, longs);
    }
    if (encoding instanceof Encoding.Scaled scaled) {
      unscale(scaled.factor(), count);
    } else if (type.layout() == Layout.WIDE) {
      highs.gather(rows, count, highLongs);
    } else if (type.layout() == Layout.DOUBLE) {
      for (int i = 0; i < count; i++) {
        doubles[i] = Double.longBitsToDouble(ColumnChunk.Plain.flipNegative(longs[i]));
      }
    }
    return vector(nullRows, count);
  }

  PackedReader values() {
    return values;
  }

  PackedReader nulls() {
    return nulls;
  }

  /** For a chunk of runs, a bitmap of the rows whose value may be among some keys. */
  long[] rowsAmong(KeySet keys) {
    return Objects.requireNonNull(runs).rowsAmong(keys);
  }

  /** Every row, in arrays of their own. */
  FlatVector readAll() {
    if (!(encoding instanceof Encoding.Text stored)) {
      int[] all = IntStream.range(0, size).toArray();
      return read(all, size).select(all, size);
    }
    int[] ends = new int[size + 1];
    byte[] bytes = new byte[stored.bytes() + SymbolTable.SLACK];
    int[] rows = new int[Math.min(STEP, size)];
    for (int first = 0; first < size; first += STEP) {
      int count = Math.min(STEP, size - first);
      for (int i = 0; i < count; i++) {
        rows[i] = first + i;
      }
      findEnds(rows, count, ends, first);
      readText(rows, count, bytes, ends[first]);
    }
    return new BytesVector(type, bytes, ends, nulls.allFlags(size), size);
  }

  /** Fetches the lengths of text in bytes, and none of those. */
  void lengths(int[] rows, int count, int[] into) {
    values.gather(rows, count, into);
  }

  /**
   * Text with the NULLs and the lengths of some rows: stand-ins where possible, or else their own.
   */
  Vector readLengths(int[] rows, int count, LengthUnit unit) {
    boolean inCharacters = unit == LengthUnit.CHARACTERS;
    if (inCharacters && encoding instanceof Encoding.ZlibText) {
      return read(rows, count);
    }
    standInCodes = standInCodes.length < count ? new int[count] : standInCodes;
    int[] lengths = standInCodes;
    lengths(rows, count, lengths);
    if (inCharacters && highs.packed().max() > 0) {
      ints = ints.length < count ? new int[count] : ints;
      highs.gather(rows, count, ints);
      for (int i = 0; i < count; i++) {
        lengths[i] -= ints[i];
      }
    }
    Vector standIns = StandInText.of(lengths, nullFlags(rows, count), count);
    return standIns != null ? standIns : read(rows, count);
  }

  private long @Nullable [] nullFlags(int[] rows, int count) {
    return nulls.gatherFlags(rows, count);
  }

  /** The rows' NULLs, over whatever values the buffers hold. */
  FlatVector readNulls(int[] rows, int count) {
    makeRoom(count);
    return vector(nullFlags(rows, count), count);
  }

  /** Continues the offsets after {@code ends[first]} with those of some rows. Returns the last. */
  private int findEnds(int[] rows, int count, int[] ends, int first) {
    ints = ints.length < count ? new int[count] : ints;
    lengths(rows, count, ints);
    long end = ends[first];
    for (int i = 0; i < count; i++) {
      end += ints[i];
      ends[first + i + 1] = (int) end;
    }
    return VectorBuilder.checkedLength(end);
  }

  private void readText(int[] rows, int count, byte[] into, int start) {
    BlockReader from = Objects.requireNonNull(access);
    if (encoding instanceof Encoding.Text stored) {
      text = text == null ? new TextReader() : text;
      if (!textInPlace) {
        text.moveTo(from, stored, size);
      }
      text.read(rows, count, into, start);
    } else if (encoding instanceof Encoding.ZlibText stored) {
      zlibText = zlibText == null ? new ZlibTextReader() : zlibText;
      if (!textInPlace) {
        zlibText.moveTo(from, stored.pages(), values);
      }
      zlibText.read(rows, count, into, start);
    }
    textInPlace = true;
  }

  private void unscale(long factor, int count) {
    long[] integers = longs;
    if (type.layout() == Layout.DOUBLE) {
      double[] into = doubles;
      for (int i = 0; i < count; i++) {
        into[i] = Encoding.Scaled.toDouble(integers[i], factor);
      }
    } else {
      long least = min;
      for (int i = 0; i < count; i++) {
        integers[i] = least + integers[i] * factor;
      }
    }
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
    if (zlibText != null) {
      zlibText.close();
    }
  }
}
