package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.List;

/** Aggregates, other than quantiles, that are computed from all of a group's rows at the end. */
final class HolisticAggregates {
  private HolisticAggregates() {}

  static Aggregator concatenation(AggregateCall call) {
    AggregateState state = AggregateState.of(CollectingAccumulator.FOR_SORTING, call);
    return new Aggregator(
            state,
            (states, cancellation) -> concatenate(CollectedRows.read(states, state.inputTypes())))
        .inOrderOf(call);
  }

  static Aggregator mode(AggregateCall call) {
    AggregateState state = AggregateState.of(CollectingAccumulator.FOR_SORTING, call);
    return new Aggregator(
            state,
            (states, cancellation) ->
                modes(CollectedRows.read(states, state.inputTypes()), cancellation))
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
