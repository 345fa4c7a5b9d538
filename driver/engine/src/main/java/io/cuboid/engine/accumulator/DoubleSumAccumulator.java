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

  private double[] sums = {};
  private long[] counts = {};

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
    sums = Arrays.copyOf(sums, groups);
    counts = Arrays.copyOf(counts, groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    double[] values = Vectors.doubles(rows.column(0));
    for (int row = 0, size = rows.size(); row < size; row++) {
      sums[groups[row]] += values[row];
      counts[groups[row]]++;
    }
  }

  @Override
  public void merge(int[] groups, Batch states) {
    double[] values = Vectors.doubles(states.column(0));
    long[] rows = Vectors.longs(states.column(1));
    for (int row = 0; row < states.size(); row++) {
      sums[groups[row]] += values[row];
      counts[groups[row]] += rows[row];
    }
  }

  @Override
  public Batch states(int from, int to) {
    return Batches.of(
        new DoubleVector(Type.DOUBLE, Arrays.copyOfRange(sums, from, to), null, to - from),
        new LongVector(Type.BIGINT, Arrays.copyOfRange(counts, from, to), null, to - from));
  }

  @Override
  public long retainedBytes() {
    return 16L * sums.length;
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
