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

/** The sum and the count of floating-point numbers. */
final class DoubleSumAccumulator implements Accumulator {
  private static final Factory FACTORY = inputs -> new DoubleSumAccumulator();

  /** For each group its sum and then its count, which so share a line of the cache. */
  private double[] cells = {};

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
    cells = Arrays.copyOf(cells, 2 * groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    double[] values = ((DoubleVector) Vectors.values(rows.column(0))).values();
    int[] positions = Vectors.positions(rows.column(0));
    double[] totals = cells;
    for (int row = 0, size = rows.size(); row < size; row++) {
      int at = 2 * groups[row];
      totals[at] += values[positions[row]];
      totals[at + 1]++;
    }
  }

  @Override
  public void addToFirst(int[] zeros, Batch rows) {
    double[] values = ((DoubleVector) Vectors.values(rows.column(0))).values();
    int[] positions = Vectors.positions(rows.column(0));
    double sum = cells[0];
    for (int row = 0, size = rows.size(); row < size; row++) {
      sum += values[positions[row]];
    }
    cells[0] = sum;
    cells[1] += rows.size();
  }

  @Override
  public void merge(int[] groups, Batch states) {
    double[] values = Vectors.doubles(states.column(0));
    long[] rows = Vectors.longs(states.column(1));
    for (int row = 0; row < states.size(); row++) {
      cells[2 * groups[row]] += values[row];
      cells[2 * groups[row] + 1] += (double) rows[row];
    }
  }

  @Override
  public Batch states(int from, int to) {
    double[] sums = new double[to - from];
    long[] counts = new long[sums.length];
    for (int i = 0; i < sums.length; i++) {
      sums[i] = cells[2 * (from + i)];
      counts[i] = (long) cells[2 * (from + i) + 1];
    }
    return Batches.of(
        new DoubleVector(Type.DOUBLE, sums, null, sums.length),
        new LongVector(Type.BIGINT, counts, null, sums.length));
  }

  @Override
  public long retainedBytes() {
    return 8L * cells.length;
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
