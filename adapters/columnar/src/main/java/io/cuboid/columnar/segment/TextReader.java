package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.Encoding.PAGE_BYTES;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the bytes of chosen rows of {@link Encoding.Text}. It first copies the rows' codes
 * together, and then decodes them in one loop that takes no notice of where a value ends.
 */
final class TextReader {
  private final BlockReader.Scratch scratch = new BlockReader.Scratch();
  private final PackedReader starts = new PackedReader(false);
  private @Nullable BlockReader access;
  private Encoding.@Nullable Text text;
  private @Nullable SymbolTable symbols;
  private long slope;

  /** The pages that have been read, unless each replaces the last in the scratch. */
  private @Nullable ByteBuffer[] pages = {};

  private int lastPage;

  /** For each run of neighbouring rows, its first row and the one after its last. */
  private int[] runs = {};

  private int[] positions = {};
  private byte[] codes = {};

  void moveTo(BlockReader access, Encoding.Text text, int rows) {
    this.access = access;
    this.text = text;
    starts.moveTo(access, text.starts(), rows + 1);
    slope = Encoding.Text.slope(text.pages(), rows);
    pages = new ByteBuffer[text.pages().size()];
    lastPage = 0;
    symbols =
        text.symbols().length() == 0 ? null : new SymbolTable(access.read(text.symbols(), scratch));
  }

  /**
   * Writes the bytes of rows, which may come in any order, end to end from {@code start}. The array
   * needs {@link SymbolTable#SLACK} more bytes after them.
   */
  void read(int[] rows, int count, byte[] into, int start) {
    int bounds = findRuns(rows, count);
    starts.gather(runs, bounds, positions);
    long stored = 0;
    for (int i = 0; i < bounds; i += 2) {
      positions[i] += Encoding.Text.expectedStart(slope, runs[i]);
      positions[i + 1] += Encoding.Text.expectedStart(slope, runs[i + 1]);
      stored += positions[i + 1] - positions[i];
    }
    if (symbols == null) {
      copyRuns(bounds, into, start);
      return;
    }
    if (codes.length < stored) {
      codes = new byte[Math.toIntExact(stored + Math.min(stored / 4, PAGE_BYTES))];
    }
    copyRuns(bounds, codes, 0);
    symbols.decode(codes, (int) stored, into, start);
  }

  private int findRuns(int[] rows, int count) {
    if (runs.length < 2 * count) {
      runs = new int[2 * count];
      positions = new int[2 * count];
    }
    int bounds = 0;
    for (int i = 0; i < count; i++) {
      if (bounds == 0 || rows[i] != runs[bounds - 1]) {
        runs[bounds] = rows[i];
        bounds += 2;
      }
      runs[bounds - 1] = rows[i] + 1;
    }
    return bounds;
  }

  private void copyRuns(int bounds, byte[] into, int start) {
    int target = start;
    for (int i = 0; i < bounds; i += 2) {
      for (int at = positions[i], end = positions[i + 1]; at < end; ) {
        int length = Math.min(end - at, PAGE_BYTES - at % PAGE_BYTES);
        page(at / PAGE_BYTES).get(at % PAGE_BYTES, into, target, length);
        at += length;
        target += length;
      }
    }
  }

  private ByteBuffer page(int number) {
    ByteBuffer page = pages[number];
    if (page == null) {
      BlockReader from = Objects.requireNonNull(access);
      if (!from.isMapped()) {
        pages[lastPage] = null;
      }
      page = from.read(Objects.requireNonNull(text).pages().get(number), scratch);
      pages[number] = page;
      lastPage = number;
    }
    return page;
  }
}
