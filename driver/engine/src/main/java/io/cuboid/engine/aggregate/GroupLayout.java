package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.Accumulator;
import io.cuboid.engine.accumulator.AggregateState;
import io.cuboid.engine.accumulator.GroupCells;
import io.cuboid.engine.column.Batches;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/** The columns of partial groups: the keys, and then those of each state in turn. */
final class GroupLayout {
  private final List<AggregateState> states;
  private final List<Type> types;

  /** The first column of each state, and then the number of columns. */
  private final int[] starts;

  GroupLayout(List<Type> keys, List<AggregateState> states) {
    this.states = states;
    types = new ArrayList<>(keys);
    starts = new int[states.size() + 1];
    starts[0] = keys.size();
    for (int index = 0; index < states.size(); index++) {
      types.addAll(states.get(index).types());
      starts[index + 1] = types.size();
    }
  }

  GroupLayout withKeys(List<Type> keys) {
    return new GroupLayout(keys, states);
  }

  List<Type> types() {
    return types;
  }

  int keyCount() {
    return starts[0];
  }

  List<Type> keyTypes() {
    return types.subList(0, keyCount());
  }

  List<Accumulator> newAccumulators(GroupCells cells) {
    return states.stream().map(state -> state.newAccumulator(cells)).toList();
  }

  Batch keys(Batch groups) {
    return Batches.columns(groups, 0, keyCount());
  }

  Batch state(Batch groups, int index) {
    return Batches.columns(groups, starts[index], starts[index + 1]);
  }
}
