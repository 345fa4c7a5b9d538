package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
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
    public Accumulator create(List<Type> inputs, GroupCells cells) {
      return new LongFoldAccumulator(this, inputs.get(0), cells);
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
  private final GroupCells cells;

  /** Of the result, which a word follows that is 1 once there has been a value. */
  private final int offset;

  private int capacity;

  private LongFoldAccumulator(Operation operation, Type type, GroupCells cells) {
    this.cells = cells;
    offset = cells.allot(2);
    this.operation = operation;
    this.type = type;
  }

  @Override
  public void grow(int groups) {
    cells.grow(groups);
    for (; capacity < groups; capacity++) {
      cells.words()[cells.width() * capacity + offset] = operation.identity;
    }
  }

  @Override
  public void add(int[] groups, Batch rows) {
    if (operation != Operation.MIN && operation != Operation.MAX) {
      merge(groups, rows);
      return;
    }
    // Flipping every bit reverses the order, so one loop serves MIN and MAX, and it seldom stores.
    long flip = operation == Operation.MIN ? 0 : -1;
    long[] values = cells.buffer().longs(rows.column(0));
    long[] words = cells.words();
    int width = cells.width();
    for (int row = 0, size = rows.size(); row < size; row++) {
      int at = width * groups[row] + offset;
      if ((values[row] ^ flip) <= (words[at] ^ flip)) {
        words[at] = values[row];
        words[at + 1] = 1;
      }
    }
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
    long least = cells.words()[offset] ^ flip;
    for (int row = 0, size = rows.size(); row < size; row++) {
      least = Math.min(least, values[positions[row]] ^ flip);
    }
    cells.words()[offset] = least ^ flip;
    cells.words()[offset + 1] |= Math.min(1, rows.size());
  }

  @Override
  public void merge(int[] groups, Batch states) {
    LongVector values = (LongVector) states.column(0).flatten();
    for (int row = 0; row < states.size(); row++) {
      if (!values.isNull(row)) {
        long[] words = cells.words();
        int at = cells.width() * groups[row] + offset;
        words[at] = operation.apply(words[at], values.values()[row]);
        words[at + 1] = 1;
      }
    }
  }

  @Override
  public Batch states(int from, int to) {
    int size = to - from;
    Vector seen = new LongVector(Type.BIGINT, cells.column(offset + 1, from, to), null, size);
    return Batches.of(
        new LongVector(
            type, cells.column(offset, from, to), ExactSumAccumulator.nullWhereZero(seen), size));
  }

  @Override
  public long retainedBytes() {
    return 16L * capacity;
  }
}
