package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.VectorBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Accumulates the set of some integers, or the union of such sets. Its state is a RoaringBitmap in
 * the portable format, or NULL.
 */
final class BitmapUnionAccumulator implements Accumulator {
  private static final Factory FACTORY = (inputs, cells) -> new BitmapUnionAccumulator();
  private static final int EMPTY_BITMAP_BYTES = 120;

  /** The bytes of heap that a Roaring container takes beyond its size in the portable format. */
  private static final int CONTAINER_BYTES = 48;

  /**
   * A set with more numbers than this buffers new ones and adds them sorted, since single
   * insertions shift its arrays.
   */
  private static final int BULK_THRESHOLD = 256;

  /**
   * Adding unsorted numbers in bulk costs a pass over 8 KB for each container. This many numbers
   * for each container repay that.
   */
  private static final int MANY_PER_CONTAINER = 48;

  private static final int MOST_PENDING = 1 << 15;
  private static final int[] NONE = {};

  private @Nullable RoaringBitmap[] sets = {};

  /** For each group, the numbers that are yet to be added to its set. */
  private int[][] pending = {};

  private int[] pendingCounts = {};

  /**
   * For each group, the rows plus bytes that it has been given, and its size in bytes when last
   * measured.
   */
  private long[] inputSizes = {};

  private long[] sizes = {};
  private long totalSize;

  static Aggregator bitmap(AggregateCall call) {
    return Aggregator.direct(AggregateState.of(FACTORY, call));
  }

  static Aggregator count(AggregateCall call) {
    return new Aggregator(
        AggregateState.of(FACTORY, call), (states, cancellation) -> counts(states));
  }

  @Override
  public void grow(int groups) {
    pending = Arrays.copyOf(pending, groups);
    Arrays.fill(pending, sets.length, groups, NONE);
    pendingCounts = Arrays.copyOf(pendingCounts, groups);
    sets = Arrays.copyOf(sets, groups);
    inputSizes = Arrays.copyOf(inputSizes, groups);
    sizes = Arrays.copyOf(sizes, groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    if (rows.column(0).type().equals(Type.VARBINARY)) {
      merge(groups, rows);
      return;
    }
    long[] numbers = Vectors.longs(rows.column(0));
    for (int row = 0; row < rows.size(); row++) {
      int group = groups[row];
      if (pendingCounts[group] < pending[group].length) {
        pending[group][pendingCounts[group]++] = (int) numbers[row];
      } else {
        addWithPending(group, (int) numbers[row]);
      }
    }
  }

  /** The room for pending numbers grows with the set, so it never takes much more than that. */
  private void addWithPending(int group, int number) {
    RoaringBitmap set = withPending(group);
    set.add(number);
    sets[group] = set;
    recordInput(group, 1 + pendingCounts[group]);
    pendingCounts[group] = 0;
    int size = set.getCardinality();
    int room = size < BULK_THRESHOLD ? 0 : Math.min(MOST_PENDING, Integer.highestOneBit(size) * 2);
    if (room > pending[group].length) {
      totalSize += (long) (room - pending[group].length) * Integer.BYTES / 2;
      pending[group] = new int[room];
    }
  }

  /** Changes nothing, since states may be read by many threads. */
  private RoaringBitmap withPending(int group) {
    RoaringBitmap set = Objects.requireNonNullElseGet(sets[group], RoaringBitmap::new);
    if (pendingCounts[group] == 0) {
      return set;
    }
    int[] numbers = Arrays.copyOf(pending[group], pendingCounts[group]);
    if (numbers.length >= (long) MANY_PER_CONTAINER * set.getContainerCount()) {
      return RoaringBitmap.or(set, RoaringBitmap.bitmapOfUnordered(numbers));
    }
    Arrays.sort(numbers);
    return RoaringBitmap.or(set, RoaringBitmap.bitmapOf(numbers));
  }

  @Override
  public void merge(int[] groups, Batch states) {
    BytesVector bitmaps = (BytesVector) states.column(0).flatten();
    for (int row = 0; row < states.size(); row++) {
      if (!bitmaps.isNull(row)) {
        setOf(groups[row]).or(read(bitmaps, row));
        recordInput(groups[row], bitmaps.length(row));
      }
    }
  }

  @Override
  public Batch states(int from, int to) {
    VectorBuilder column = new VectorBuilder(Type.VARBINARY, to - from);
    for (int group = from; group < to; group++) {
      column.append(sets[group] == null ? null : bytes(withPending(group)));
    }
    return Batches.of(column.build());
  }

  @Override
  public long retainedBytes() {
    return 28L * sets.length + 2 * totalSize;
  }

  private RoaringBitmap setOf(int group) {
    RoaringBitmap set = sets[group];
    if (set == null) {
      set = new RoaringBitmap();
      sets[group] = set;
    }
    return set;
  }

  /**
   * Measures a set's memory each time the group's input doubles, which costs little and
   * underestimates by at most half.
   */
  private void recordInput(int group, long intake) {
    long before = inputSizes[group];
    inputSizes[group] += intake;
    if (Long.highestOneBit(inputSizes[group]) > before) {
      RoaringBitmap set = setOf(group);
      long size =
          EMPTY_BITMAP_BYTES
              + (long) CONTAINER_BYTES * set.getContainerCount()
              + set.getLongSizeInBytes();
      totalSize += size - sizes[group];
      sizes[group] = size;
    }
  }

  private static FlatVector counts(Batch states) {
    BytesVector bitmaps = (BytesVector) states.column(0).flatten();
    long[] counts = new long[states.size()];
    Arrays.setAll(counts, row -> bitmaps.isNull(row) ? 0 : read(bitmaps, row).getLongCardinality());
    return new LongVector(Type.BIGINT, counts, null, counts.length);
  }

  private static byte[] bytes(RoaringBitmap set) {
    ByteBuffer bytes = ByteBuffer.allocate(set.serializedSizeInBytes());
    set.serialize(bytes);
    return bytes.array();
  }

  private static RoaringBitmap read(BytesVector bitmaps, int row) {
    RoaringBitmap set = new RoaringBitmap();
    try {
      set.deserialize(ByteBuffer.wrap(bitmaps.data(), bitmaps.offsets()[row], bitmaps.length(row)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return set;
  }
}
