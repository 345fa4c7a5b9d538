package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * How one aggregate call is computed: a state to accumulate, and a step that turns it into the
 * result. Calls such as {@code sum(x)} and {@code avg(x)} share their state.
 */
public record Aggregator(AggregateState state, Finisher finisher) {
  /** Turns states into results. Safe for any number of threads. */
  public interface Finisher {
    FlatVector finish(Batch states, Cancellation cancellation);
  }

  /** A holistic aggregate's finisher, and its way with a group whose rows are on disk. */
  record Holistic(Finisher inMemory, Function<SpilledGroup, FlatVector> onDisk)
      implements Finisher {
    @Override
    public FlatVector finish(Batch states, Cancellation cancellation) {
      return inMemory.finish(states, cancellation);
    }
  }

  /** For an aggregate whose result is the first column of its state. */
  static Aggregator direct(AggregateState state) {
    return new Aggregator(state, (states, cancellation) -> states.column(0).flatten());
  }

  /** This aggregate, seeing each group's rows in the order that the call asks for, if any. */
  Aggregator inOrderOf(AggregateCall call) {
    if (call.order().isEmpty()) {
      return this;
    }
    List<Expr> inputs = new ArrayList<>(state.inputs());
    List<SortColumn> keys = new ArrayList<>();
    for (SortKey key : call.order()) {
      keys.add(new SortColumn(inputs.size(), key.descending(), key.nullsFirst()));
      inputs.addAll(AggregateState.filtered(List.of(key.value()), call));
    }
    AggregateState collected =
        new AggregateState(
            CollectingAccumulator.FOR_SORTING, inputs, state.guards(), state.distinct());
    return new Aggregator(
        collected,
        new Holistic(
            (states, cancellation) ->
                replay(CollectedRows.read(states, collected.inputTypes()), keys, cancellation),
            group -> finish(group.sorted(keys).firstColumns(state.inputs().size()))));
  }

  /** The result for one group, from all its rows. */
  FlatVector finish(SpilledGroup group) {
    if (finisher instanceof Holistic holistic) {
      return holistic.onDisk.apply(group);
    }
    if (finisher instanceof Quantile quantile) {
      return quantile.finish(group);
    }
    MemoryReservation memory = group.context().reserve();
    Accumulator accumulator = state.newAccumulator();
    accumulator.grow(1);
    group.forEachBatch(
        rows -> {
          accumulator.add(new int[rows.size()], rows);
          memory.require(2 * accumulator.retainedBytes(), "an aggregate's state for one group");
        });
    return finisher.finish(accumulator.states(0, 1), group.context().cancellation());
  }

  private FlatVector replay(
      CollectedRows collected, List<SortColumn> keys, Cancellation cancellation) {
    int[] order = collected.sortEachGroup(keys, cancellation);
    Batch inputs = Batches.columns(collected.rows(), 0, state.inputs().size());
    Accumulator accumulator = state.newAccumulator();
    accumulator.grow(collected.groupCount());
    accumulator.add(collected.groupOfEachRow(), inputs.select(order, order.length));
    return finisher.finish(accumulator.states(0, collected.groupCount()), cancellation);
  }
}
