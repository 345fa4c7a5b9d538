package io.cuboid.engine.window;

import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.memory.SpoolCursor;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * A page of a chunk, and where each of its rows stands. Positions count from the chunk's start, and
 * an end is the position after the last row.
 */
record WindowPage(
    Batch rows,
    long first,
    long[] partitionStarts,
    long[] partitionEnds,
    long[] peerStarts,
    long[] peerEnds) {

  int size() {
    return rows.size();
  }

  /** Reads a chunk's pages in order, cutting them to a limit of rows. */
  static final class Reader {
    private final Spool chunk;
    private final Runs partitions;
    private final Runs peers;
    private final int maxRows;
    private final SpoolCursor pages;
    private long first;

    Reader(Spool chunk, int maxRows, Cancellation cancellation) {
      this.chunk = chunk;
      this.maxRows = maxRows;
      pages = new SpoolCursor(chunk);
      partitions = new Runs(chunk, PartitionChunkReader.NEW_PARTITION, cancellation);
      peers = new Runs(chunk, PartitionChunkReader.NEW_PEERS, cancellation);
    }

    @Nullable WindowPage next() {
      if (first == chunk.rows()) {
        return null;
      }
      int from = pages.seek(first);
      Batch whole = pages.page();
      int size = Math.min(maxRows, whole.size() - from);
      Batch rows = size == whole.size() ? whole : whole.slice(from, from + size);
      WindowPage page =
          new WindowPage(
              rows, first, new long[size], new long[size], new long[size], new long[size]);
      partitions.locate(page.first, page.partitionStarts, page.partitionEnds);
      peers.locate(page.first, page.peerStarts, page.peerEnds);
      first += size;
      return page;
    }
  }

  /** Looks ahead for the end of each partition, or of each group of peers. */
  private static final class Runs {
    private final long rows;
    private final long change;
    private final Cancellation cancellation;
    private final SpoolCursor ahead;
    private long start;
    private long end;

    Runs(Spool chunk, long change, Cancellation cancellation) {
      rows = chunk.rows();
      this.change = change;
      this.cancellation = cancellation;
      ahead = new SpoolCursor(chunk);
    }

    void locate(long first, long[] starts, long[] ends) {
      for (int row = 0; row < starts.length; row++) {
        if (first + row == end) {
          start = end;
          end = nextChange(start + 1);
        }
        starts[row] = start;
        ends[row] = end;
      }
    }

    private long nextChange(long from) {
      long position = from;
      while (position < rows) {
        cancellation.check();
        int row = ahead.seek(position);
        long[] changes = PartitionChunkReader.changes(ahead.page());
        for (; row < ahead.page().size(); row++, position++) {
          if (changes[row] >= change) {
            return position;
          }
        }
      }
      return rows;
    }
  }
}
