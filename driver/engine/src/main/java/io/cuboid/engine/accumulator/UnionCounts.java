package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/**
 * Counts 64 overlapping unions of bitmaps in one pass, without building the unions. Each bitmap
 * comes with a mask of the unions that it is part of.
 */
final class UnionCounts {
  /**
   * Numbers are handled in ranges of 2 to this power, so that their masks stay in the processor's
   * cache.
   */
  private static final int RANGE_BITS = 16;

  /** For each number of the current range, the unions that have it. */
  private final long[] masks = new long[1 << RANGE_BITS];

  private final int[] seen = new int[masks.length];

  private record Input(PeekableIntIterator numbers, long mask) {
    int range() {
      return numbers.peekNext() >>> RANGE_BITS;
    }
  }

  private UnionCounts() {}

  static Aggregator of(AggregateCall call) {
    AggregateState state = AggregateState.of(CollectingAccumulator.FOR_READING, call);
    return new Aggregator(
        state,
        (states, cancellation) ->
            new UnionCounts().finish(CollectedRows.read(states, state.inputTypes()), cancellation));
  }

  private FlatVector finish(CollectedRows collected, Cancellation cancellation) {
    BytesVector bitmaps = (BytesVector) collected.rows().column(0);
    long[] unions = Vectors.longs(collected.rows().column(1));
    VectorBuilder results = new VectorBuilder(Type.VARCHAR, collected.groupCount());
    for (int group = 0; group < collected.groupCount(); group++) {
      List<Input> inputs = new ArrayList<>();
      for (int row = collected.starts()[group]; row < collected.starts()[group + 1]; row++) {
        ByteBuffer bytes =
            ByteBuffer.wrap(bitmaps.data(), bitmaps.offsets()[row], bitmaps.length(row));
        inputs.add(new Input(new ImmutableRoaringBitmap(bytes).getIntIterator(), unions[row]));
      }
      results.append(counts(inputs, cancellation));
    }
    return results.build();
  }

  private String counts(List<Input> inputs, Cancellation cancellation) {
    // Each union's size less that of the one before. A number is mostly in a run of neighbouring
    // unions, and then changes just two entries.
    long[] steps = new long[Long.SIZE];
    inputs.removeIf(input -> input.mask() == 0 || !input.numbers().hasNext());
    while (!inputs.isEmpty()) {
      cancellation.check();
      int count = gather(inputs, inputs.stream().mapToInt(Input::range).min().orElseThrow());
      for (int at = 0; at < count; at++) {
        long mask = masks[seen[at]];
        masks[seen[at]] = 0;
        for (long edges = mask ^ (mask << 1); edges != 0; edges &= edges - 1) {
          int union = Long.numberOfTrailingZeros(edges);
          steps[union] += 2 * ((mask >>> union) & 1) - 1;
        }
      }
      inputs.removeIf(input -> !input.numbers().hasNext());
    }
    StringJoiner counts = new StringJoiner(",");
    long size = 0;
    for (long step : steps) {
      size += step;
      counts.add(Long.toString(size));
    }
    return counts.toString();
  }

  /** Takes each input's numbers of a range, and returns how many different ones there are. */
  private int gather(List<Input> inputs, int range) {
    int count = 0;
    for (Input input : inputs) {
      PeekableIntIterator numbers = input.numbers();
      while (numbers.hasNext() && numbers.peekNext() >>> RANGE_BITS == range) {
        int low = numbers.next() & (masks.length - 1);
        if (masks[low] == 0) {
          seen[count++] = low;
        }
        masks[low] |= input.mask();
      }
    }
    return count;
  }
}
