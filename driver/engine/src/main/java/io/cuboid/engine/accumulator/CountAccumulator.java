package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.LongVector;
import java.util.List;

/** The number of rows. */
final class CountAccumulator implements Accumulator {
  static final Factory FACTORY = (inputs, cells) -> new CountAccumulator(cells);

  private final GroupCells cells;
  private final int offset;

  private CountAccumulator(GroupCells cells) {
    this.cells = cells;
    offset = cells.allot(1);
  }

  static Aggregator of(AggregateCall call) {
    return Aggregator.direct(AggregateState.of(FACTORY, List.of(), call.arguments(), call));
  }

  @Override
  public void grow(int groups) {
    cells.grow(groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    long[] words = cells.words();
    int width = cells.width();

    for (int row = 0, size = rows.size(); row < size; row++) {
      words[width * groups[row] + offset]++;
    }
  }

  @Override
  public void addToFirst(int[] zeros, Batch rows) {
    cells.words()[offset] += rows.size();
  }

  @Override
  public void merge(int[] groups, Batch states) {
    long[] values = Vectors.longs(states.column(0));
    long[] words = cells.words();
    int width = cells.width();
    for (int row = 0; row < states.size(); row++) {
      words[width * groups[row] + offset] += values[row];
    }
  }

  @Override
  public Batch states(int from, int to) {
    return Batches.of(new LongVector(Type.BIGINT, cells.column(offset, from, to), null, to - from));
  }

  @Override
  public long retainedBytes() {
    return 8L * cells.capacity();
  }
}
