package io.cuboid.engine.join;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.hash.HashPartitions;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A grace hash join, for a right input that does not fit in memory. Both inputs are partitioned to
 * disk by key, and each partition is a split. One that is still too large, as under skew or without
 * keys, is loaded a piece at a time, and its left rows are read once for each piece.
 */
final class PartitionedJoin {
  /** Small tables leave room for many workers, and stay in the processor's cache. */
  private static final long TABLE_BYTES = 16 << 20;

  private static final int FEWEST_BITS = 3;
  private static final int MOST_BITS = 8;

  private final JoinLayout layout;
  private final OperatorContext context;
  private final HashPartitions left;
  private final HashPartitions right;

  PartitionedJoin(JoinLayout layout, OperatorContext context, long neededBytes) {
    this.layout = layout;
    this.context = context;
    long tableBytes = Math.max(Spool.PAGE_BYTES, Math.min(TABLE_BYTES, context.memoryLimit() / 16));
    int wanted = Long.SIZE - Long.numberOfLeadingZeros(neededBytes / tableBytes);
    int bits = Math.max(FEWEST_BITS, Math.min(MOST_BITS, wanted));
    left = new HashPartitions(context, layout.left().types(), layout.left().keys(), bits, 0);
    right = new HashPartitions(context, layout.right().types(), layout.right().keys(), bits, 0);
  }

  void addRight(OperatorOutput rows) {
    partition(rows, layout.right().types(), right);
  }

  /** The joined rows. */
  OperatorOutput with(OperatorOutput leftRows) {
    partition(leftRows, layout.left().types(), left);
    return OperatorOutput.of(
        left.spools().size(),
        context.threads(),
        split -> new PartitionReader(left.spools().get(split), right.spools().get(split)));
  }

  private void partition(OperatorOutput rows, List<Type> types, HashPartitions partitions) {
    PipelineWorkers.drain(
        rows, context, worker -> new Partitioner(types, partitions, context.reserve()));
  }

  /** Buffers rows until each partition's share of them makes a page worth writing. */
  private static final class Partitioner implements PipelineWorkers.Sink {
    private final BatchBuilder buffer;
    private final HashPartitions partitions;
    private final MemoryReservation memory;
    private long bytes;

    Partitioner(List<Type> types, HashPartitions partitions, MemoryReservation memory) {
      buffer = new BatchBuilder(types, 0);
      this.partitions = partitions;
      this.memory = memory;
    }

    @Override
    public void accept(Batch batch) {
      buffer.appendAll(batch);
      // Partitioning takes a hash and a position for each row.
      bytes += Batches.flatBytes(batch) + (long) batch.size() * (Long.BYTES + Integer.BYTES);
      if (bytes >= HashPartitions.BYTES_PER_ADDITION
          || (!memory.tryResize(2 * bytes) && bytes >= Spool.PAGE_BYTES)) {
        flush();
      }
    }

    @Override
    public void finish() {
      flush();
      memory.close();
    }

    private void flush() {
      partitions.add(buffer.build(), false);
      buffer.clear();
      bytes = 0;
    }
  }

  private final class PartitionReader implements OperatorOutput.Reader {
    private final Spool leftRows;
    private final Spool rightRows;
    private final MemoryReservation tableMemory = context.reserve();
    private final MemoryReservation matchMemory = context.reserve();

    /** For each left page, the rows that matched an earlier piece. */
    private final Map<Integer, BitSet> matchedEarlier = new HashMap<>();

    private int loadedPages;
    private @Nullable Piece piece;
    private boolean ended;

    PartitionReader(Spool leftRows, Spool rightRows) {
      this.leftRows = leftRows;
      this.rightRows = rightRows;
      ended = leftRows.rows() == 0 && !layout.givesUnmatchedRight();
    }

    @Override
    public @Nullable Batch next() {
      while (!ended) {
        if (piece == null) {
          piece = load();
        }
        Batch batch = piece.next();
        if (batch != null) {
          // Dictionary vectors would keep the table alive after its memory is given back.
          return Batches.flatten(batch);
        }
        ended = piece.isLast;
        piece = null;
        tableMemory.close();
      }
      matchMemory.close();
      return null;
    }

    /** Loads as many pages as fit, but at least a batch of rows or a full page of bytes. */
    private Piece load() {
      int from = loadedPages;
      long bytes = 0;
      for (; loadedPages < rightRows.pageCount(); loadedPages++) {
        long rows = rightRows.firstRow(loadedPages + 1) - rightRows.firstRow(from);
        bytes += rightRows.pageBytes(loadedPages);
        boolean small =
            loadedPages == from || (rows <= context.batchRows() && bytes <= Spool.PAGE_BYTES);
        if (!tableMemory.tryResize(JoinHashTable.neededBytes(rows, bytes)) && !small) {
          break;
        }
      }
      boolean isLast = loadedPages == rightRows.pageCount();
      if (!isLast && layout.tracksLeft()) {
        matchMemory.require(
            leftRows.rows() / Byte.SIZE, "a bit for each row of a join that shares one key");
      }
      return new Piece(new JoinHashTable(layout, rightRows, from, loadedPages, 1, context), isLast);
    }

    /** All the left rows, joined with some of the right ones. */
    private final class Piece {
      private final boolean isLast;
      private final JoinProbe probe;
      private final OperatorOutput.Reader unmatchedRight;
      private int page = -1;

      Piece(JoinHashTable table, boolean isLast) {
        this.isLast = isLast;
        probe = new JoinProbe(layout, table, context);
        unmatchedRight = table.unmatched(context.batchRows());
      }

      @Nullable Batch next() {
        while (page < leftRows.pageCount()) {
          Batch joined = probe.next();
          if (joined != null) {
            return joined;
          }
          if (page >= 0 && !isLast && layout.tracksLeft()) {
            remember();
          }
          if (++page < leftRows.pageCount()) {
            probe.start(leftRows.page(page), isLast);
            recall();
          }
        }
        return unmatchedRight.next();
      }

      private void remember() {
        BitSet rows = matchedEarlier.computeIfAbsent(page, unused -> new BitSet());
        for (int row = 0; row < leftRows.firstRow(page + 1) - leftRows.firstRow(page); row++) {
          rows.set(row, probe.matched()[row]);
        }
      }

      private void recall() {
        BitSet rows = matchedEarlier.get(page);
        if (rows != null) {
          rows.stream().forEach(row -> probe.matched()[row] = true);
        }
      }
    }
  }
}
