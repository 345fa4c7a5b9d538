package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.Encoding.PAGE_BYTES;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** Fetches chosen rows of {@link Encoding.ZlibText}, inflating only the pages that they lie in. */
final class ZlibTextReader implements AutoCloseable {
  private static final int NO_PAGE = -1;

  private final BlockReader.Scratch scratch = new BlockReader.Scratch();
  private final Inflater inflater = new Inflater();

  /**
   * Grows to the longest page, since each column of a wide table has little text in a row group.
   */
  private byte[] page = new byte[PAGE_BYTES / 64];

  private @Nullable BlockReader access;
  private List<Block> pages = List.of();
  private int inflatedPage = NO_PAGE;
  private @Nullable PackedReader lengths;
  private int knownRows;
  private int[] starts = {};

  void moveTo(BlockReader access, List<Block> pages, PackedReader lengths) {
    this.access = access;
    this.pages = pages;
    inflatedPage = NO_PAGE;
    this.lengths = lengths;
    knownRows = 0;
  }

  /** Finds where the rows start only as far as they are read, so a table's first page is quick. */
  private void findStarts(int rows) {
    int first = knownRows;
    int count = rows - first;
    if (count <= 0) {
      return;
    }
    if (starts.length <= rows) {
      starts = Arrays.copyOf(starts, Math.max(rows + 1, 2 * starts.length));
    }
    int[] rowLengths = new int[count];
    Objects.requireNonNull(lengths)
        .gather(IntStream.range(first, rows).toArray(), count, rowLengths);
    for (int i = 0; i < count; i++) {
      starts[first + i + 1] = starts[first + i] + rowLengths[i];
    }
    knownRows = rows;
  }

  /** Writes the bytes of rows, which ascend, end to end from {@code start}. */
  void read(int[] rows, int count, byte[] into, int start) {
    findStarts(count == 0 ? 0 : rows[count - 1] + 1);
    int target = start;
    // Neighbouring rows are copied as one run.
    for (int first = 0, last = 0; first < count; first = ++last) {
      while (last + 1 < count && rows[last + 1] == rows[last] + 1) {
        last++;
      }
      copy(starts[rows[first]], starts[rows[last] + 1], into, target);
      target += starts[rows[last] + 1] - starts[rows[first]];
    }
  }

  private void copy(int start, int end, byte[] data, int target) {
    for (int at = start; at < end; ) {
      inflate(at / PAGE_BYTES);
      int length = Math.min(end - at, PAGE_BYTES - at % PAGE_BYTES);
      System.arraycopy(page, at % PAGE_BYTES, data, target + at - start, length);
      at += length;
    }
  }

  private void inflate(int number) {
    if (number == inflatedPage) {
      return;
    }
    BlockReader from = Objects.requireNonNull(access);
    inflater.reset();
    inflater.setInput(from.read(pages.get(number), scratch));
    try {
      int length = inflater.inflate(page);
      while (length == page.length && length < PAGE_BYTES) {
        page = Arrays.copyOf(page, 2 * length);
        length += inflater.inflate(page, length, length);
      }
    } catch (DataFormatException e) {
      throw StoreFormat.damaged(from.segment().path(), "a page of text does not decompress");
    }
    inflatedPage = number;
  }

  @Override
  public void close() {
    inflater.end();
  }
}
