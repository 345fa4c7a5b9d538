package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.PackedIntegers.ZEROS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.WideVector;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.zip.Deflater;
import org.jspecify.annotations.Nullable;

/** Encodes vectors as chunks, and appends their blocks to a segment file. */
final class ChunkWriter implements AutoCloseable {

  /**
   * The most bytes of blocks, which leaves room for the footer in a file that must fit one mapping.
   */
  private static final int MAX_BYTES = Integer.MAX_VALUE - (64 << 20);

  private static final int PAGES_WORTH_A_TRIAL = 8;

  private final OutputStream file;
  private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
  private final Deflater withoutRepeats = new Deflater(Deflater.BEST_SPEED);
  private ByteBuffer block = ByteBuffer.allocate(0);
  private long[] distances = {};
  private int written;

  ChunkWriter(OutputStream file) {
    this.file = file;
    withoutRepeats.setStrategy(Deflater.HUFFMAN_ONLY);
  }

  int bytesWritten() {
    return written;
  }

  ColumnChunk.Coded coded(long[] codes, int rows) throws IOException {
    return new ColumnChunk.Coded(pack(codes, null, rows));
  }

  ColumnChunk.Plain plain(FlatVector vector) throws IOException {
    int rows = vector.size();
    long[] nulls = vector.nulls();
    PackedIntegers flags =
        nulls == null ? ZEROS : pack(each(rows, row -> vector.isNull(row) ? 1 : 0), null, rows);
    if (vector instanceof BytesVector text) {
      return new ColumnChunk.Plain(
          flags, pack(each(rows, text::length), null, rows), ZEROS, pages(text));
    }
    if (vector instanceof WideVector wide) {
      PackedIntegers lows = pack(wide.lows(), nulls, rows);
      return new ColumnChunk.Plain(flags, lows, pack(wide.highs(), nulls, rows), List.of());
    }
    return new ColumnChunk.Plain(flags, pack(integers(vector), nulls, rows), ZEROS, List.of());
  }

  /** The values of a vector of longs or doubles, as integers that keep every bit. */
  static long[] integers(FlatVector vector) {
    if (vector instanceof DoubleVector doubles) {
      return each(
          vector.size(),
          row -> ColumnChunk.Plain.flipNegative(Double.doubleToRawLongBits(doubles.values()[row])));
    }
    return ((LongVector) vector).values();
  }

  private static long[] each(int rows, IntToLongFunction value) {
    long[] values = new long[rows];
    for (int row = 0; row < rows; row++) {
      values[row] = value.applyAsLong(row);
    }
    return values;
  }

  /** Packs integers. A NULL row is stored as the minimum, so that it widens nothing. */
  private PackedIntegers pack(long[] values, long @Nullable [] nulls, int rows) throws IOException {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < rows; row++) {
      long value = values[row];
      if ((value < min || value > max) && !Bitmaps.get(nulls, row)) {
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    if (min > max) {
      return ZEROS;
    }
    if (distances.length < rows) {
      distances = new long[rows];
    }
    for (int row = 0; row < rows; row++) {
      distances[row] = Bitmaps.get(nulls, row) ? 0 : values[row] - min;
    }
    int bits = PackedIntegers.bitsFor(min, max);
    return new PackedIntegers(
        min,
        max,
        bits > 0 && bits <= PackedIntegers.MAX_SLICED_BITS ? slices(bits, rows) : Block.ABSENT,
        bits >= PackedIntegers.MIN_ALIGNED_BITS
            ? aligned(PackedIntegers.bytesFor(bits), rows)
            : Block.ABSENT);
  }

  private Block slices(int bits, int rows) throws IOException {
    ByteBuffer out = startBlock(bits * Bitmaps.words(rows) * Long.BYTES);
    for (int bit = 0; bit < bits; bit++) {
      for (int first = 0; first < rows; first += Long.SIZE) {
        long word = 0;
        for (int row = Math.min(first + Long.SIZE, rows) - 1; row >= first; row--) {
          word = (word << 1) | ((distances[row] >>> bit) & 1);
        }
        out.putLong(word);
      }
    }
    return endBlock();
  }

  private Block aligned(int width, int rows) throws IOException {
    ByteBuffer out = startBlock(rows * width + PackedIntegers.PADDING);
    for (int row = 0; row < rows; row++) {
      out.putLong(row * width, distances[row]);
    }
    out.position(rows * width).putLong(0);
    return endBlock();
  }

  private List<Block> pages(BytesVector text) throws IOException {
    List<Block> pages = new ArrayList<>();
    int end = text.offsets()[text.size()];
    int first = text.offsets()[0];
    // Looking for repeats is most of deflate's work, and finds none in digits or hashes.
    Deflater chosen =
        end - first > PAGES_WORTH_A_TRIAL * ColumnChunk.Plain.PAGE_BYTES
                && compress(withoutRepeats, text, first, end)
                    <= compress(deflater, text, first, end)
            ? withoutRepeats
            : deflater;
    for (long start = first; start < end; start += ColumnChunk.Plain.PAGE_BYTES) {
      compress(chosen, text, (int) start, end);
      pages.add(endBlock());
    }
    return pages;
  }

  /** Starts a block with one page of text, and returns its length. */
  private int compress(Deflater with, BytesVector text, int start, int end) {
    with.reset();
    with.setInput(text.data(), start, Math.min(ColumnChunk.Plain.PAGE_BYTES, end - start));
    with.finish();
    // Bytes that do not compress grow by far less than this.
    ByteBuffer out = startBlock(2 * ColumnChunk.Plain.PAGE_BYTES);
    while (!with.finished()) {
      with.deflate(out);
    }
    return out.position();
  }

  private ByteBuffer startBlock(int maxLength) {
    if (block.capacity() < maxLength) {
      block = ByteBuffer.allocate(maxLength).order(LITTLE_ENDIAN);
    }
    return block.clear();
  }

  private Block endBlock() throws IOException {
    int length = block.flip().limit();
    if (length > MAX_BYTES - written) {
      throw SqlState.LIMIT_EXCEEDED.error("The rows of one batch are too large to store");
    }
    Block stored = new Block(written, length, StoreFormat.checksum(block));
    file.write(block.array(), 0, length);
    written += length;
    return stored;
  }

  @Override
  public void close() {
    deflater.end();
    withoutRepeats.end();
  }
}
