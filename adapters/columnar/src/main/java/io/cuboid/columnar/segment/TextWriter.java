package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.Encoding.PAGE_BYTES;
import static io.cuboid.columnar.segment.PackedIntegers.ZEROS;

import io.cuboid.columnar.segment.PackedWriter.Values;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.BytesVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.Deflater;
import org.jspecify.annotations.Nullable;

/** Writes text and bytes in one of their {@link Encoding}s. */
final class TextWriter {
  /** Less text than this does not repay a symbol table. */
  private static final int MIN_BYTES_TO_COMPRESS = 4 << 10;

  /** Values this long on average are documents, whose repeats are longer than any symbol. */
  private static final int DOCUMENT_BYTES = 4 << 10;

  private final BlockWriter blocks;
  private final PackedWriter packer;
  private @Nullable SymbolEncoder encoder;

  TextWriter(BlockWriter blocks, PackedWriter packer) {
    this.blocks = blocks;
    this.packer = packer;
  }

  /** With {@code randomAccess}, even documents are stored so that each can be fetched alone. */
  ColumnChunk.Plain write(BytesVector text, PackedIntegers nulls, boolean randomAccess)
      throws IOException {
    int rows = text.size();
    int bytes = text.offsets()[rows] - text.offsets()[0];
    PackedIntegers lengths = packer.pack(Values.each(text::length), null, rows);
    if (bytes == 0) {
      return new ColumnChunk.Plain(nulls, lengths, ZEROS, Encoding.NONE);
    }
    if (!randomAccess && bytes / rows >= DOCUMENT_BYTES) {
      return new ColumnChunk.Plain(nulls, lengths, ZEROS, deflate(text));
    }
    return new ColumnChunk.Plain(nulls, lengths, continuationBytes(text), encode(text, bytes));
  }

  /** For each row, how many more bytes than characters it has. */
  private PackedIntegers continuationBytes(BytesVector text) throws IOException {
    byte[] data = text.data();
    int[] offsets = text.offsets();
    if (text.type().kind() != Type.Kind.VARCHAR
        || BytesVector.continuationBytes(data, offsets[0], offsets[text.size()]) == 0) {
      return ZEROS;
    }
    int[] counts = new int[text.size()];
    Arrays.setAll(
        counts, row -> BytesVector.continuationBytes(data, offsets[row], offsets[row + 1]));
    return packer.pack(Values.each(row -> counts[row]), null, counts.length);
  }

  private Encoding encode(BytesVector text, int bytes) throws IOException {
    int rows = text.size();
    int[] starts = new int[rows + 1];
    List<Block> pages = new ArrayList<>();
    SymbolTable table = bytes < MIN_BYTES_TO_COMPRESS ? null : SymbolTrainer.train(text, encoder());
    Block symbols = Block.ABSENT;
    if (table == null) {
      int first = text.offsets()[0];
      Arrays.setAll(starts, row -> text.offsets()[row] - first);
      for (long at = 0; at < bytes; at += PAGE_BYTES) {
        pages.add(
            blocks.write(text.data(), first + (int) at, (int) Math.min(PAGE_BYTES, bytes - at)));
      }
    } else {
      table.write(blocks.start(SymbolTable.MAX_STORED_BYTES));
      symbols = blocks.end();
      compress(text, starts, pages);
    }
    long slope = Encoding.Text.slope(pages, rows);
    Values deviations = Values.each(row -> starts[row] - Encoding.Text.expectedStart(slope, row));
    return new Encoding.Text(bytes, symbols, packer.pack(deviations, null, rows + 1), pages);
  }

  private void compress(BytesVector text, int[] starts, List<Block> pages) throws IOException {
    SymbolEncoder symbols = encoder();
    // A step takes at most half a page of text, so it adds at most a page.
    byte[] page = blocks.start(2 * PAGE_BYTES).array();
    int filled = 0;
    int[] offsets = text.offsets();
    for (int row = 0; row < text.size(); row++) {
      for (int at = offsets[row], end = offsets[row + 1]; at < end; ) {
        int stop = at + Math.min(end - at, PAGE_BYTES / 2);
        filled = symbols.encode(text.data(), at, stop, page, filled);
        at = stop;
        if (filled >= PAGE_BYTES) {
          pages.add(blocks.write(page, 0, PAGE_BYTES));
          filled -= PAGE_BYTES;
          System.arraycopy(page, PAGE_BYTES, page, 0, filled);
        }
      }
      starts[row + 1] = pages.size() * PAGE_BYTES + filled;
    }
    if (filled > 0) {
      pages.add(blocks.write(page, 0, filled));
    }
  }

  private SymbolEncoder encoder() {
    if (encoder == null) {
      encoder = new SymbolEncoder();
    }
    return encoder;
  }

  private Encoding deflate(BytesVector text) throws IOException {
    List<Block> pages = new ArrayList<>();
    int end = text.offsets()[text.size()];
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      for (long start = text.offsets()[0]; start < end; start += PAGE_BYTES) {
        deflater.reset();
        deflater.setInput(text.data(), (int) start, (int) Math.min(PAGE_BYTES, end - start));
        deflater.finish();
        // Bytes that do not compress grow by far less than this.
        ByteBuffer out = blocks.start(2 * PAGE_BYTES);
        while (!deflater.finished()) {
          deflater.deflate(out);
        }
        pages.add(blocks.end());
      }
    } finally {
      deflater.end();
    }
    return new Encoding.ZlibText(pages);
  }
}
