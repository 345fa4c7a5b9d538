package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import java.util.Arrays;
import java.util.List;

/**
 * FIRST, LAST and ANY_VALUE: keeps the value of the first or the last row, and the number of rows.
 */
final class FirstLastAccumulator implements Accumulator {
  private static final Factory FIRST =
      (inputs, cells) -> new FirstLastAccumulator(inputs.get(0), false);
  private static final Factory LAST =
      (inputs, cells) -> new FirstLastAccumulator(inputs.get(0), true);

  private final ValuePerGroup picked;
  private final boolean last;
  private long[] counts = {};

  private FirstLastAccumulator(Type type, boolean last) {
    picked = new ValuePerGroup(type);
    this.last = last;
  }

  static Aggregator first(AggregateCall call) {
    return Aggregator.direct(withNulls(FIRST, call)).inOrderOf(call);
  }

  static Aggregator last(AggregateCall call) {
    return Aggregator.direct(withNulls(LAST, call)).inOrderOf(call);
  }

  static Aggregator any(AggregateCall call) {
    return Aggregator.direct(AggregateState.of(FIRST, call).withRepeats()).inOrderOf(call);
  }

  static Aggregator only(AggregateCall call) {
    return new Aggregator(withNulls(FIRST, call), (states, cancellation) -> requireSingle(states));
  }

  private static AggregateState withNulls(Factory factory, AggregateCall call) {
    return AggregateState.of(factory, call.arguments(), List.of(), call);
  }

  @Override
  public void grow(int groups) {
    picked.grow(groups);
    counts = Arrays.copyOf(counts, groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    FlatVector values = Vectors.values(rows.column(0));
    int[] positions = Vectors.positions(rows.column(0));
    for (int row = 0; row < rows.size(); row++) {
      take(groups[row], values, positions[row], 1);
    }
  }

  @Override
  public void merge(int[] groups, Batch states) {
    FlatVector values = states.column(0).flatten();
    long[] rows = Vectors.longs(states.column(1));
    for (int row = 0; row < states.size(); row++) {
      if (rows[row] > 0) {
        take(groups[row], values, row, rows[row]);
      }
    }
  }

  @Override
  public Batch states(int from, int to) {
    return Batches.of(
        picked.vector(from, to),
        new LongVector(Type.BIGINT, Arrays.copyOfRange(counts, from, to), null, to - from));
  }

  @Override
  public long retainedBytes() {
    return picked.retainedBytes() + 8L * counts.length;
  }

  private void take(int group, FlatVector values, int row, long rows) {
    if (last || counts[group] == 0) {
      picked.set(group, values, row);
    }
    counts[group] += rows;
  }

  private static FlatVector requireSingle(Batch states) {
    FlatVector values = states.column(0).flatten();
    long[] counts = Vectors.longs(states.column(1));
    for (int row = 0; row < states.size(); row++) {
      if (counts[row] > 1) {
        Object value = values.get(row);
        throw SqlState.SEVERAL_ROWS.error(
            "A subquery used as a value returned more than one row ("
                + counts[row]
                + " rows, one of them "
                + (value == null ? "NULL" : Values.toText(value, values.type()))
                + ")");
      }
    }
    return values;
  }
}
