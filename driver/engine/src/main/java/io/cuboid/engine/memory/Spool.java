package io.cuboid.engine.memory;

import io.cuboid.engine.column.Batches;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A spillable buffer of rows, in order, as pages that lie in memory or on disk. Any number of
 * threads may add to it and, once they have finished, read it. Pages hold flat vectors and never
 * change.
 */
public final class Spool implements AutoCloseable {
  /** A page is cut to this size unless it is one row, so a reader's memory is known. */
  public static final int PAGE_BYTES = 256 << 10;

  /**
   * Once a spool holds this many bytes, a row that is longer than a page goes to disk. G1 does not
   * move large arrays, so many of them would fragment the heap and leave no room for a hash table
   * to grow.
   */
  private static final long MOST_WITH_LONG_ROWS = Runtime.getRuntime().maxMemory() / 32;

  private record Page(long firstRow, int rows, long bytes, @Nullable Batch kept, long offset) {}

  private final List<Type> types;
  private final MemoryReservation memory;
  private final SpillFile file;
  private final List<Page> pages = new ArrayList<>();
  private long rows;
  private long bytes;

  /** An empty spool. It may share its reservation and its file with others. */
  public Spool(List<Type> types, MemoryReservation memory, SpillFile file) {
    this.types = types;
    this.memory = memory;
    this.file = file;
  }

  /** Adds a copy of some rows, in memory if there is room. */
  public void keep(Batch batch) {
    add(batch, true);
  }

  /** Adds a copy of some rows: on disk, unless it {@code mayKeep} them and there is room. */
  public void add(Batch batch, boolean mayKeep) {
    int size = batch.size();
    long pageBytes = Batches.flatBytes(batch);
    if (pageBytes > PAGE_BYTES && size > 1) {
      int step = (int) Math.max(1, size / (pageBytes / PAGE_BYTES + 1));
      for (int from = 0; from < size; from += step) {
        add(batch.slice(from, Math.min(size, from + step)), mayKeep);
      }
    } else if (mayKeep
        && (pageBytes <= PAGE_BYTES || bytes() < MOST_WITH_LONG_ROWS)
        && memory.tryGrow(pageBytes)) {
      append(size, pageBytes, Batches.flatCopy(batch), 0);
    } else {
      append(size, pageBytes, null, file.write(BatchCodec.encode(batch)));
    }
  }

  public List<Type> types() {
    return types;
  }

  public long rows() {
    return rows;
  }

  /** The heap that all the rows would take. */
  public synchronized long bytes() {
    return bytes;
  }

  public boolean isInMemory() {
    return pages.stream().allMatch(page -> page.kept != null);
  }

  public int pageCount() {
    return pages.size();
  }

  public Batch page(int index) {
    Page page = pages.get(index);
    return page.kept != null
        ? page.kept
        : BatchCodec.decode(file.read(page.offset, (int) page.bytes), types, page.rows);
  }

  public long pageBytes(int index) {
    return pages.get(index).bytes;
  }

  public long largestPageBytes() {
    return pages.stream().mapToLong(Page::bytes).max().orElse(0);
  }

  /** The number of rows before a page, which may be the one past the last. */
  public long firstRow(int page) {
    return page == pages.size() ? rows : pages.get(page).firstRow;
  }

  /** The page that holds a row. */
  public int pageOf(long row) {
    int low = 0;
    int high = pages.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (pages.get(middle).firstRow <= row) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Drops the rows and gives back their memory. */
  @Override
  public synchronized void close() {
    memory.shrink(pages.stream().filter(page -> page.kept != null).mapToLong(Page::bytes).sum());
    pages.clear();
    rows = 0;
    bytes = 0;
  }

  private synchronized void append(int size, long pageBytes, @Nullable Batch kept, long offset) {
    pages.add(new Page(rows, size, pageBytes, kept, offset));
    rows += size;
    bytes += pageBytes;
  }
}
