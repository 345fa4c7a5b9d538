package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.vector.Batch;

/**
 * Maps an operator's columns to one accumulator.
 *
 * @param inputs the positions of the accumulator's arguments
 * @param guards the positions of the columns that must not be NULL for a row to count
 */
public record AccumulatorInput(int[] inputs, int[] guards) {
  public static AccumulatorInput of(AggregateState state, ProjectionBuilder columns) {
    return new AccumulatorInput(columns.addAll(state.inputs()), columns.addAll(state.guards()));
  }

  /**
   * Adds the rows that count to their groups.
   *
   * @param oneGroup whether every group is 0
   */
  public void add(Batch batch, int[] groups, boolean oneGroup, Accumulator accumulator) {
    Batch rows = Batches.pick(batch, inputs);
    int[] targets = groups;
    if (mayHaveNulls(batch)) {
      int[] kept = new int[batch.size()];
      int count = select(batch, kept);
      if (count < batch.size()) {
        rows = rows.select(kept, count);
        for (int i = 0; i < count; i++) {
          kept[i] = groups[kept[i]];
        }
        targets = kept;
      }
    }
    if (oneGroup) {
      accumulator.addToFirst(targets, rows);
    } else {
      accumulator.add(targets, rows);
    }
  }

  /** Writes the positions of the rows that count, and returns how many there are. */
  public int select(Batch batch, int[] rows) {
    int count = batch.size();
    System.arraycopy(Vectors.identity(count), 0, rows, 0, count);
    for (int guard : guards) {
      long[] nulls = Vectors.values(batch.column(guard)).nulls();
      if (nulls == null) {
        continue;
      }
      int[] positions = Vectors.positions(batch.column(guard));
      int kept = 0;
      for (int i = 0; i < count; i++) {
        // Branch-free, since the processor cannot predict which rows are NULL.
        int at = positions[rows[i]];
        rows[kept] = rows[i];
        kept += (int) (~nulls[at >>> 6] >>> at) & 1;
      }
      count = kept;
    }
    return count;
  }

  private boolean mayHaveNulls(Batch batch) {
    for (int guard : guards) {
      if (Vectors.values(batch.column(guard)).nulls() != null) {
        return true;
      }
    }
    return false;
  }
}
