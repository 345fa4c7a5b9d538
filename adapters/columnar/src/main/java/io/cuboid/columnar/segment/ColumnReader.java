package io.cuboid.columnar.segment;

import io.cuboid.spi.scan.KeySet;
import io.cuboid.spi.scan.LengthUnit;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's reader of one column. It touches no block until rows are asked for. */
public final class ColumnReader implements AutoCloseable {
  /** A slot number that stands for the row ids, which are computed and not stored. */
  public static final int ROW_ID = -1;

  private final int slot;
  private final Type type;
  private final PackedReader codes = new PackedReader(true);
  private final PlainReader plain;
  private final DictionaryReader dictionary;
  private @Nullable Position position;
  private boolean plainInPlace;
  private int[] codeBuffer = {};
  private int[] zeros = {};

  private record Position(BlockReader access, ColumnChunk chunk, int rows) {}

  /** A large dictionary is decoded whole only if it takes at most {@code maxDictionaryBytes}. */
  public ColumnReader(int slot, Type type, long maxDictionaryBytes) {
    this.slot = slot;
    this.type = type;
    this.plain = new PlainReader(type, true);
    this.dictionary = new DictionaryReader(slot, type, maxDictionaryBytes);
  }

  public void moveTo(BlockReader access, SegmentFooter.RowGroup group, long firstRowId) {
    dictionary.moveTo(access, group.rows());
    ColumnChunk chunk = slot == ROW_ID ? rowIds(firstRowId, group.rows()) : group.chunk(slot);
    position = new Position(access, chunk, group.rows());
    plainInPlace = false;
    if (position.chunk() instanceof ColumnChunk.Coded coded) {
      codes.moveTo(access, coded.codes(), group.rows());
    }
  }

  public Type type() {
    return type;
  }

  public ColumnChunk chunk() {
    return position().chunk();
  }

  /** The {@code values} of a plain chunk that has no other {@link Encoding}. */
  public PackedReader plainValues() {
    return plain((ColumnChunk.Plain) chunk()).values();
  }

  /** The {@code nulls} of a plain chunk. */
  public PackedReader plainNulls() {
    return plain((ColumnChunk.Plain) chunk()).nulls();
  }

  /** Whether its values are stored, and not row ids. */
  public boolean isStored() {
    return slot != ROW_ID;
  }

  /** The codes of a coded chunk. */
  public PackedReader codes() {
    return codes;
  }

  /**
   * Whether the chunk is coded, with a dictionary that is too large to decode for just any query.
   */
  public boolean hasLargeDictionary() {
    return chunk() instanceof ColumnChunk.Coded && dictionary.stored().isLarge();
  }

  /** The footer's description of a coded chunk's dictionary. */
  public SegmentFooter.Dictionary storedDictionary() {
    return dictionary.stored();
  }

  /**
   * The dictionary of a coded chunk, unless it is large: the same instance throughout its segment.
   */
  public FlatVector dictionary() {
    return dictionary.whole();
  }

  /**
   * Some entries of a large dictionary or, given a unit, any text of their lengths. The vector is
   * valid until the next read.
   */
  public Vector readEntries(int[] entryCodes, int count, @Nullable LengthUnit unit) {
    PlainReader entries = dictionary.entries();
    return unit == null
        ? entries.read(entryCodes, count)
        : entries.readLengths(entryCodes, count, unit);
  }

  /**
   * The first {@code count} of {@code rows}, which ascend. The vector is valid until the next read.
   */
  public Vector read(int[] rows, int count) {
    if (chunk() instanceof ColumnChunk.Plain chunk) {
      if (slot == ROW_ID) {
        long[] ids = new long[count];
        Arrays.setAll(ids, i -> chunk.values().min() + rows[i]);
        return new LongVector(type, ids, null, count);
      }
      return plain(chunk).read(rows, count);
    }
    return dictionary.read(readCodes(rows, count), count);
  }

  /** The same rows with their NULLs, but with arbitrary values, which need not be fetched. */
  public Vector readNulls(int[] rows, int count) {
    if (chunk() instanceof ColumnChunk.Plain chunk) {
      return plain(chunk).readNulls(rows, count);
    }
    if (hasLargeDictionary()) {
      return dictionary.entries().readNulls(readCodes(rows, count), count);
    }
    if (dictionary().nulls() != null) {
      return read(rows, count);
    }
    zeros = zeros.length < count ? new int[count] : zeros;
    return new DictionaryVector(zeros, dictionary(), count);
  }

  /**
   * A bitmap with at least the rows whose value is among some keys, if the chunk is stored as runs.
   */
  public long @Nullable [] runsAmong(KeySet keys) {
    return type.layout() == Layout.LONG
            && chunk() instanceof ColumnChunk.Plain chunk
            && chunk.encoding() instanceof Encoding.Runs
        ? plain(chunk).rowsAmong(keys)
        : null;
  }

  /**
   * From the footer, two values between which all of the chunk's lie, and then a NULL if it may
   * have any. Null if they are not known.
   */
  public @Nullable FlatVector extremes() {
    ColumnChunk.Plain values = position().access().segment().footer().valuesOf(chunk(), slot);
    long min = values.values().min();
    long max = values.values().max();
    long[] nulls = values.nulls().max() == 0 ? null : new long[] {0b100};
    int size = nulls == null ? 2 : 3;
    if (type.layout() == Layout.LONG) {
      return new LongVector(type, new long[] {min, max, 0}, nulls, size);
    }
    double least = Double.longBitsToDouble(ColumnChunk.Plain.flipNegative(min));
    double greatest = Double.longBitsToDouble(ColumnChunk.Plain.flipNegative(max));
    // A NaN with its sign set is stored as the least value, but sorts as the greatest.
    return type.layout() == Layout.DOUBLE && !Double.isNaN(least)
        ? new DoubleVector(type, new double[] {least, greatest, 0}, nulls, size)
        : null;
  }

  /** The same rows of a VARCHAR column, or other text of their lengths, which needs no decoding. */
  public Vector readLengths(int[] rows, int count, LengthUnit unit) {
    if (chunk() instanceof ColumnChunk.Plain chunk) {
      return plain(chunk).readLengths(rows, count, unit);
    }
    return hasLargeDictionary()
        ? readEntries(readCodes(rows, count), count, unit)
        : read(rows, count);
  }

  /** An upper bound, from the footer, on the bytes of any text in the chunk; 0 for other types. */
  public long maxLength() {
    if (type.layout() != Layout.BYTES) {
      return 0;
    }
    ColumnChunk.Plain lengths =
        chunk() instanceof ColumnChunk.Plain chunk ? chunk : dictionary.stored().entries();
    return lengths.values().max();
  }

  /** Fetches the lengths of some rows of a text column, without reading plain text. */
  public void lengths(int[] rows, int count, int[] into) {
    if (chunk() instanceof ColumnChunk.Plain chunk) {
      plain(chunk).lengths(rows, count, into);
      return;
    }
    if (hasLargeDictionary()) {
      dictionary.entries().lengths(readCodes(rows, count), count, into);
      return;
    }
    BytesVector entries = (BytesVector) dictionary();
    codes.gather(rows, count, into);
    for (int i = 0; i < count; i++) {
      into[i] = entries.length(into[i]);
    }
  }

  private int[] readCodes(int[] rows, int count) {
    codeBuffer = codeBuffer.length < count ? new int[count] : codeBuffer;
    codes.gather(rows, count, codeBuffer);
    return codeBuffer;
  }

  private PlainReader plain(ColumnChunk.Plain chunk) {
    if (!plainInPlace) {
      plain.moveTo(position().access(), chunk, position().rows());
      plainInPlace = true;
    }
    return plain;
  }

  private static ColumnChunk rowIds(long first, int rows) {
    return new ColumnChunk.Plain(
        PackedIntegers.ZEROS, PackedIntegers.bounds(first, first + rows - 1));
  }

  private Position position() {
    return Objects.requireNonNull(position);
  }

  @Override
  public void close() {
    plain.close();
    dictionary.close();
  }
}
