package io.cuboid.engine.join;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.RowSizeBound;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The build side of a hash join: right rows in memory, with their index. Any number of threads may
 * probe it.
 */
final class JoinHashTable {
  private static final int INDEX_BYTES_PER_ROW = 40;

  private final JoinLayout layout;
  private final Batch rows;
  private final JoinKeyIndex index;
  private final long maxRowBytes;

  /** Threads only ever write true, so they need no lock. */
  private final boolean[] matched;

  /** Loads the pages from {@code from} up to {@code to}, on up to {@code workers} threads. */
  JoinHashTable(
      JoinLayout layout, Spool right, int from, int to, int workers, OperatorContext context) {
    this.layout = layout;
    int size = (int) (right.firstRow(to) - right.firstRow(from));
    BatchBuilder builder = new BatchBuilder(right.types(), size);
    // Each task copies some of the columns. There is one if it must decode the pages.
    int tasks = right.isInMemory() ? Math.max(1, Math.min(workers, right.types().size())) : 1;
    PipelineWorkers.run(
        tasks,
        context,
        task -> {
          for (int page = from; page < to; page++) {
            context.check();
            Batch batch = right.page(page);
            for (int column = task; column < right.types().size(); column += tasks) {
              builder.column(column).appendAll(batch.column(column));
            }
          }
        });
    rows = new Batch(builder.build().columns(), size);
    maxRowBytes = new RowSizeBound(layout.right().width()).of(rows);
    index =
        new JoinKeyIndex(
            Batches.pick(rows, layout.right().keys()), layout.plan().keys(), workers, context);
    matched = new boolean[layout.givesUnmatchedRight() ? rows.size() : 0];
  }

  /** The most bytes that a table takes: growing text may triple for a moment. */
  static long neededBytes(long rowCount, long rowBytes) {
    return 3 * rowBytes + INDEX_BYTES_PER_ROW * rowCount;
  }

  /**
   * How many of some rows, from {@code from} and before {@code to}, fit in {@link Batch#MAX_BYTES}.
   */
  int rowsThatFit(int[] positions, int from, int to) {
    return maxRowBytes * (to - from) <= Batch.MAX_BYTES
        ? to - from
        : Batches.rowsThatFit(
            Batches.columns(rows, 0, layout.right().width()), positions, from, to);
  }

  JoinKeyIndex index() {
    return index;
  }

  /**
   * Some rows as dictionary vectors over the table's columns, so nothing is copied and later work
   * can be done once for each value.
   */
  Batch rows(int[] positions, int count) {
    Vector[] columns = new Vector[layout.right().width()];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = new DictionaryVector(positions, (FlatVector) rows.column(column), count);
    }
    return new Batch(List.of(columns), count);
  }

  void markMatched(int[] positions, int count) {
    for (int i = 0; i < count; i++) {
      // Reading first keeps threads from fighting over the cache line.
      if (!matched[positions[i]]) {
        matched[positions[i]] = true;
      }
    }
  }

  /** The joined rows for right rows that found no match, if the join gives those. */
  OperatorOutput.Reader unmatched(int batchRows) {
    int[] positions = new int[Math.min(batchRows, matched.length)];
    return new OperatorOutput.Reader() {
      private int row;

      @Override
      public @Nullable Batch next() {
        int count = 0;
        for (; row < matched.length && count < positions.length; row++) {
          if (!matched[row]) {
            positions[count++] = row;
          }
        }
        int fitting = rowsThatFit(positions, 0, count);
        if (fitting < count) {
          row = positions[fitting];
          count = fitting;
        }
        return count == 0
            ? null
            : Batches.beside(layout.left().nulls(count), rows(positions, count));
      }
    };
  }
}
