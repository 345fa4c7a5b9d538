package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.LongVector;
import java.util.Arrays;
import java.util.List;

/** The number of rows. */
final class CountAccumulator implements Accumulator {
  private static final Factory FACTORY = inputs -> new CountAccumulator();

  private long[] counts = {};

  static Aggregator of(AggregateCall call) {
    return Aggregator.direct(AggregateState.of(FACTORY, List.of(), call.arguments(), call));
  }

  @Override
  public void grow(int groups) {
    counts = Arrays.copyOf(counts, groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    long[] totals = counts;
    for (int row = 0, size = rows.size(); row < size; row++) {
      totals[groups[row]]++;
    }
  }

  @Override
  public void addToFirst(int[] zeros, Batch rows) {
    counts[0] += rows.size();
  }

  @Override
  public void merge(int[] groups, Batch states) {
    long[] values = Vectors.longs(states.column(0));
    for (int row = 0; row < states.size(); row++) {
      counts[groups[row]] += values[row];
    }
  }

  @Override
  public Batch states(int from, int to) {
    return Batches.of(
        new LongVector(Type.BIGINT, Arrays.copyOfRange(counts, from, to), null, to - from));
  }

  @Override
  public long retainedBytes() {
    return 8L * counts.length;
  }
}
