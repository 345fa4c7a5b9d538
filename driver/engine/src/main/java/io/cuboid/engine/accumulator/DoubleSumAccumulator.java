package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import java.util.Arrays;

/** The sum and the count of floating-point numbers, as the sum's bits and then the count. */
final class DoubleSumAccumulator implements Accumulator {
  private static final Factory FACTORY = (inputs, cells) -> new DoubleSumAccumulator(cells);

  private final GroupCells cells;
  private final int offset;

  private DoubleSumAccumulator(GroupCells cells) {
    this.cells = cells;
    offset = cells.allot(2);
  }

  static Aggregator sum(AggregateCall call) {
    return new Aggregator(
        AggregateState.of(FACTORY, call), (states, cancellation) -> finish(states, false));
  }

  static Aggregator average(AggregateCall call) {
    return new Aggregator(
        AggregateState.of(FACTORY, call), (states, cancellation) -> finish(states, true));
  }

  @Override
  public void grow(int groups) {
    cells.grow(groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    double[] values = cells.buffer().doubles(rows.column(0));
    long[] words = cells.words();
    int width = cells.width();
    for (int row = 0, size = rows.size(); row < size; row++) {
      addAt(words, width * groups[row] + offset, values[row], 1);
    }
  }

  @Override
  public void addToFirst(int[] zeros, Batch rows) {
    double[] values = ((DoubleVector) Vectors.values(rows.column(0))).values();
    int[] positions = Vectors.positions(rows.column(0));
    long[] words = cells.words();
    double sum = Double.longBitsToDouble(words[offset]);
    for (int row = 0, size = rows.size(); row < size; row++) {
      sum += values[positions[row]];
    }
    words[offset] = Double.doubleToRawLongBits(sum);
    words[offset + 1] += rows.size();
  }

  @Override
  public void merge(int[] groups, Batch states) {
    double[] values = Vectors.doubles(states.column(0));
    long[] rows = Vectors.longs(states.column(1));
    for (int row = 0; row < states.size(); row++) {
      addAt(cells.words(), cells.width() * groups[row] + offset, values[row], rows[row]);
    }
  }

  @Override
  public Batch states(int from, int to) {
    long[] bits = cells.column(offset, from, to);
    double[] sums = new double[bits.length];
    Arrays.setAll(sums, group -> Double.longBitsToDouble(bits[group]));
    return Batches.of(
        new DoubleVector(Type.DOUBLE, sums, null, sums.length),
        new LongVector(Type.BIGINT, cells.column(offset + 1, from, to), null, sums.length));
  }

  @Override
  public long retainedBytes() {
    return 16L * cells.capacity();
  }

  private static void addAt(long[] words, int at, double sum, long count) {
    words[at] = Double.doubleToRawLongBits(Double.longBitsToDouble(words[at]) + sum);
    words[at + 1] += count;
  }

  private static FlatVector finish(Batch states, boolean average) {
    double[] results = Arrays.copyOf(Vectors.doubles(states.column(0)), states.size());
    long[] counts = Vectors.longs(states.column(1));
    for (int row = 0; average && row < results.length; row++) {
      results[row] /= (double) counts[row];
    }
    return new DoubleVector(
        Type.DOUBLE, results, ExactSumAccumulator.nullWhereZero(states.column(1)), results.length);
  }
}
