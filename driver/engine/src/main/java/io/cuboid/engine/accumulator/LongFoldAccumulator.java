package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.LongVector;
import java.util.Arrays;
import java.util.List;

/**
 * Folds values of the LONG layout with an operation such as MIN or a bitwise AND. The state is the
 * result so far.
 */
final class LongFoldAccumulator implements Accumulator {
  /** An operation and its identity element. */
  enum Operation implements Factory {
    MIN(Long.MAX_VALUE),
    MAX(Long.MIN_VALUE),
    AND(-1),
    OR(0),
    XOR(0);

    private final long identity;

    Operation(long identity) {
      this.identity = identity;
    }

    @Override
    public Accumulator create(List<Type> inputs) {
      return new LongFoldAccumulator(this, inputs.get(0));
    }

    Aggregator of(AggregateCall call) {
      AggregateState state = AggregateState.of(this, call);
      return Aggregator.direct(this == XOR ? state : state.withRepeats());
    }

    private long apply(long a, long b) {
      return switch (this) {
        case MIN -> Math.min(a, b);
        case MAX -> Math.max(a, b);
        case AND -> a & b;
        case OR -> a | b;
        case XOR -> a ^ b;
      };
    }
  }

  private final Operation operation;
  private final Type type;
  private long[] results = {};
  private boolean[] seen = {};

  private LongFoldAccumulator(Operation operation, Type type) {
    this.operation = operation;
    this.type = type;
  }

  @Override
  public void grow(int groups) {
    int before = results.length;
    results = Arrays.copyOf(results, groups);
    Arrays.fill(results, before, groups, operation.identity);
    seen = Arrays.copyOf(seen, groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    if (operation != Operation.MIN && operation != Operation.MAX) {
      merge(groups, rows);
      return;
    }
    // Flipping every bit reverses the order, so one loop serves MIN and MAX.
    long flip = operation == Operation.MIN ? 0 : -1;
    long[] values = ((LongVector) Vectors.values(rows.column(0))).values();
    int[] positions = Vectors.positions(rows.column(0));
    long[] best = results;
    boolean[] any = seen;
    for (int row = 0, size = rows.size(); row < size; row++) {
      int group = groups[row];
      best[group] = lesser(best[group] ^ flip, values[positions[row]] ^ flip) ^ flip;
      any[group] = true;
    }
  }

  /** Branch-free, since among few values it cannot be predicted which row is the least so far. */
  private static long lesser(long a, long b) {
    long difference = a - b;
    return b + (difference & ((difference ^ ((a ^ b) & (difference ^ a))) >> 63));
  }

  @Override
  public void addToFirst(int[] zeros, Batch rows) {
    if (operation != Operation.MIN && operation != Operation.MAX) {
      merge(zeros, rows);
      return;
    }
    long flip = operation == Operation.MIN ? 0 : -1;
    long[] values = ((LongVector) Vectors.values(rows.column(0))).values();
    int[] positions = Vectors.positions(rows.column(0));
    long least = results[0] ^ flip;
    for (int row = 0, size = rows.size(); row < size; row++) {
      least = Math.min(least, values[positions[row]] ^ flip);
    }
    results[0] = least ^ flip;
    seen[0] |= rows.size() > 0;
  }

  @Override
  public void merge(int[] groups, Batch states) {
    LongVector values = (LongVector) states.column(0).flatten();
    for (int row = 0; row < states.size(); row++) {
      if (!values.isNull(row)) {
        results[groups[row]] = operation.apply(results[groups[row]], values.values()[row]);
        seen[groups[row]] = true;
      }
    }
  }

  @Override
  public Batch states(int from, int to) {
    return Batches.of(
        new LongVector(
            type,
            Arrays.copyOfRange(results, from, to),
            ValuePerGroup.nulls(seen, from, to),
            to - from));
  }

  @Override
  public long retainedBytes() {
    return 9L * results.length;
  }
}
