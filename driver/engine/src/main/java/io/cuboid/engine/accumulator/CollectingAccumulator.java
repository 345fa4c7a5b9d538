package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.WideVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps every row of each group, for holistic aggregates such as the median. The state is one byte
 * string, which {@link CollectedRows} decodes. Each value is a byte that is 1 for NULL and then,
 * unless it is NULL, its longs or its length and bytes. In place of some rows there may be a {@link
 * #REFERENCE} and their number in {@link SpilledValues}.
 */
final class CollectingAccumulator implements Accumulator {
  /**
   * Makes accumulators whose finishing step needs {@code workingSpace} bytes for each byte
   * collected.
   */
  record Factory(int workingSpace) implements Accumulator.Factory {
    @Override
    public Accumulator create(List<Type> inputs, GroupCells cells) {
      return new CollectingAccumulator(inputs, workingSpace);
    }
  }

  static final Factory FOR_READING = new Factory(1);
  static final Factory FOR_SORTING = new Factory(2);

  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

  static final byte REFERENCE = 2;
  static final int REFERENCE_BYTES = 1 + Integer.BYTES;
  static final int WORD_BYTES = 1 + Long.BYTES;

  private static final int MOST_BYTES = Integer.MAX_VALUE - 16;
  private static final int ARRAY_HEADER_BYTES = 24;
  private static final int GROUPS_THAT_STAY_IN_CACHE = 1 << 10;
  private static final byte[] EMPTY = {};

  private final List<Type> types;
  private final int workingSpace;
  private byte[][] buffers = {};
  private int[] lengths = {};
  private long allocated;
  private long used;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads in prefetch.
  private long touched;

  private CollectingAccumulator(List<Type> types, int workingSpace) {
    this.types = types;
    this.workingSpace = workingSpace;
  }

  @Override
  public void grow(int groups) {
    int before = buffers.length;
    buffers = Arrays.copyOf(buffers, groups);
    Arrays.fill(buffers, before, groups, EMPTY);
    lengths = Arrays.copyOf(lengths, groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    if (buffers.length > GROUPS_THAT_STAY_IN_CACHE) {
      prefetch(groups, rows.size());
    }
    if (types.size() == 1
        && Vectors.values(rows.column(0)) instanceof DoubleVector doubles
        && doubles.nulls() == null) {
      addDoubles(groups, doubles.values(), Vectors.positions(rows.column(0)), rows.size());
      return;
    }
    FlatVector[] values = rows.columns().stream().map(Vectors::values).toArray(FlatVector[]::new);
    int[][] positions = rows.columns().stream().map(Vectors::positions).toArray(int[][]::new);
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < values.length; column++) {
        write(groups[row], values[column], positions[column][row]);
      }
    }
  }

  /** Loads the end of each row's group into the cache, in a loop whose misses overlap. */
  private void prefetch(int[] groups, int size) {
    long sum = 0;
    for (int row = 0; row < size; row++) {
      int length = lengths[groups[row]];
      sum += length == 0 ? 0 : buffers[groups[row]][length - 1];
    }
    touched = sum;
  }

  private void addDoubles(int[] groups, double[] values, int[] positions, int size) {
    for (int row = 0; row < size; row++) {
      int at = extend(groups[row], WORD_BYTES) + 1;
      LONGS.set(buffers[groups[row]], at, Double.doubleToLongBits(values[positions[row]]));
    }
  }

  @Override
  public void spillValues(SpilledValues spilled) {
    long large = Math.max(REFERENCE_BYTES, spilled.largeGroupBytes());
    for (int group = 0; group < buffers.length; group++) {
      if (lengths[group] > large) {
        byte[] reference = new byte[REFERENCE_BYTES];
        reference[0] = REFERENCE;
        INTS.set(reference, 1, spilled.spill(buffers[group], lengths[group], types));
        allocated += reference.length - buffers[group].length;
        used += reference.length - lengths[group];
        buffers[group] = reference;
        lengths[group] = reference.length;
      }
    }
  }

  @Override
  public void merge(int[] groups, Batch states) {
    BytesVector from = (BytesVector) states.column(0).flatten();
    for (int row = 0; row < states.size(); row++) {
      int at = extend(groups[row], from.length(row));
      System.arraycopy(
          from.data(), from.offsets()[row], buffers[groups[row]], at, from.length(row));
    }
  }

  @Override
  public Batch states(int from, int to) {
    int[] offsets = new int[to - from + 1];
    for (int group = from; group < to; group++) {
      offsets[group - from + 1] = checkedLength((long) offsets[group - from] + lengths[group]);
    }
    byte[] data = new byte[offsets[to - from]];
    for (int group = from; group < to; group++) {
      System.arraycopy(buffers[group], 0, data, offsets[group - from], lengths[group]);
    }
    return Batches.of(new BytesVector(Type.VARBINARY, data, offsets, null, to - from));
  }

  @Override
  public long retainedBytes() {
    return 12L * buffers.length + allocated + workingSpace * used;
  }

  private void write(int group, FlatVector values, int row) {
    if (values.isNull(row)) {
      int at = extend(group, 1);
      buffers[group][at] = 1;
    } else if (values instanceof LongVector from) {
      int at = extend(group, WORD_BYTES) + 1;
      LONGS.set(buffers[group], at, from.values()[row]);
    } else if (values instanceof DoubleVector from) {
      int at = extend(group, WORD_BYTES) + 1;
      LONGS.set(buffers[group], at, Double.doubleToLongBits(from.values()[row]));
    } else if (values instanceof WideVector from) {
      int at = extend(group, 1 + 2 * Long.BYTES) + 1;
      LONGS.set(buffers[group], at, from.highs()[row]);
      LONGS.set(buffers[group], at + Long.BYTES, from.lows()[row]);
    } else if (values instanceof BytesVector from) {
      int length = from.length(row);
      int at = extend(group, 1 + Integer.BYTES + length) + 1;
      INTS.set(buffers[group], at, length);
      System.arraycopy(
          from.data(), from.offsets()[row], buffers[group], at + Integer.BYTES, length);
    }
  }

  /** Adds zeros to the end of a group's bytes, and returns where they start. */
  private int extend(int group, int bytes) {
    int start = lengths[group];
    int end = checkedLength((long) start + bytes);
    byte[] buffer = buffers[group];
    if (end > buffer.length) {
      int grown = (int) Math.min(MOST_BYTES, buffer.length * 3L / 2);
      buffers[group] = Arrays.copyOf(buffer, Math.max(end, grown));
      allocated +=
          buffers[group].length - buffer.length + (buffer == EMPTY ? ARRAY_HEADER_BYTES : 0);
    }
    lengths[group] = end;
    used += bytes;
    return start;
  }

  private static int checkedLength(long bytes) {
    if (bytes > MOST_BYTES) {
      throw SqlState.OUT_OF_MEMORY.error(
          "Out of memory: an aggregate that needs all of a group's values can hold only 2 GB of them at once");
    }
    return (int) bytes;
  }
}
