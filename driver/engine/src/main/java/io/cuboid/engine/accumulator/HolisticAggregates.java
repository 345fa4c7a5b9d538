package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aggregates, other than quantiles, that are computed from all of a group's rows at the end. */
final class HolisticAggregates {
  private HolisticAggregates() {}

  static Aggregator concatenation(AggregateCall call) {
    AggregateState state = AggregateState.of(CollectingAccumulator.FOR_SORTING, call);
    return new Aggregator(
            state,
            new Aggregator.Holistic(
                (states, cancellation) ->
                    concatenate(CollectedRows.read(states, state.inputTypes())),
                HolisticAggregates::concatenate))
        .inOrderOf(call);
  }

  static Aggregator mode(AggregateCall call) {
    AggregateState state = AggregateState.of(CollectingAccumulator.FOR_SORTING, call);
    return new Aggregator(
            state,
            new Aggregator.Holistic(
                (states, cancellation) ->
                    modes(CollectedRows.read(states, state.inputTypes()), cancellation),
                HolisticAggregates::modeOf))
        .inOrderOf(call);
  }

  private static FlatVector concatenate(CollectedRows collected) {
    BytesVector texts = (BytesVector) collected.rows().column(0);
    BytesVector separators = (BytesVector) collected.rows().column(1);
    int rows = collected.rows().size();
    int groups = collected.groupCount();
    ByteBuffer out = ByteBuffer.allocate(texts.offsets()[rows] + separators.offsets()[rows]);
    int[] offsets = new int[groups + 1];
    boolean[] present = new boolean[groups];
    for (int group = 0; group < groups; group++) {
      for (int row = collected.starts()[group]; row < collected.starts()[group + 1]; row++) {
        if (present[group]) {
          out.put(separators.data(), separators.offsets()[row], separators.length(row));
        }
        out.put(texts.data(), texts.offsets()[row], texts.length(row));
        present[group] = true;
      }
      offsets[group + 1] = out.position();
    }
    return new BytesVector(
        Type.VARCHAR, out.array(), offsets, ValuePerGroup.nulls(present, 0, groups), groups);
  }

  /** Only the result is in memory, as the texts of a vector that lie end to end. */
  private static FlatVector concatenate(SpilledGroup group) {
    MemoryReservation memory = group.context().reserve();
    VectorBuilder pieces = new VectorBuilder(Type.VARCHAR, 0);
    group.forEachBatch(
        rows -> {
          if (pieces.size() > 0) {
            pieces.appendRow(rows.column(1), 0);
          }
          int[] starts = {0, rows.size()};
          pieces.appendAll(concatenate(new CollectedRows(Batches.flatten(rows), starts)));
          memory.require(2 * pieces.retainedBytes(), "the result of string_agg for one group");
        });
    BytesVector all = (BytesVector) pieces.build();
    int[] offsets = {0, all.offsets()[all.size()]};
    return new BytesVector(Type.VARCHAR, all.data(), offsets, null, 1);
  }

  private static FlatVector modeOf(SpilledGroup group) {
    LongestRun longest = new LongestRun(group.types().get(0));
    group.sorted(List.of(new SortColumn(0, false, false))).forEachBatch(longest::add);
    return longest.best;
  }

  /** Finds the mode among sorted values that come with their positions before the sort. */
  private static final class LongestRun {
    private FlatVector best;
    private long bestCount;
    private long bestPosition;

    /** The first value of a run that has reached the end of a batch, and so may go on. */
    private @Nullable FlatVector last;

    private long count;
    private long position;

    LongestRun(Type type) {
      best = Vector.repeat(type, null, 1).flatten();
    }

    void add(Batch rows) {
      FlatVector values = rows.column(0).flatten();
      long[] positions = Vectors.longs(rows.column(1));
      for (int from = 0, to; from < rows.size(); from = to) {
        to = from + 1;
        while (to < rows.size() && Vectors.compare(values, from, values, to) == 0) {
          to++;
        }
        if (from > 0 || last == null || Vectors.compare(last, 0, values, 0) != 0) {
          count = 0;
          position = positions[from];
          last = null;
        }
        count += to - from;
        if (count > bestCount || (count == bestCount && position < bestPosition)) {
          best = last != null ? last : values.select(new int[] {from}, 1);
          bestCount = count;
          bestPosition = position;
        }
        if (to == rows.size() && last == null) {
          last = values.select(new int[] {from}, 1);
        }
      }
    }
  }

  /** Of values that are equally frequent, the one that came first wins. */
  private static FlatVector modes(CollectedRows collected, Cancellation cancellation) {
    FlatVector values = collected.rows().column(0).flatten();
    int[] order = collected.sortEachGroup(List.of(new SortColumn(0, false, false)), cancellation);
    VectorBuilder modes = new VectorBuilder(values.type(), collected.groupCount());
    for (int group = 0; group < collected.groupCount(); group++) {
      int end = collected.starts()[group + 1];
      int best = -1;
      int bestCount = 0;
      for (int first = collected.starts()[group], last; first < end; first = last) {
        last = first + 1;
        while (last < end && Vectors.compare(values, order[first], values, order[last]) == 0) {
          last++;
        }
        if (last - first > bestCount || (last - first == bestCount && order[first] < best)) {
          best = order[first];
          bestCount = last - first;
        }
      }
      if (best < 0) {
        modes.appendNull();
      } else {
        modes.appendRow(values, best);
      }
    }
    return modes.build();
  }
}
