package io.cuboid.engine.window;

import io.cuboid.engine.accumulator.AccumulatorInput;
import io.cuboid.engine.accumulator.AggregateState;
import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.accumulator.Quantile;
import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.function.Function;

/** An aggregate over each row's frame, by the best method that its state allows. */
final class FramedAggregate extends WindowFunction {
  private final WindowCall window;
  private final Aggregator aggregator;
  private final boolean moves;

  FramedAggregate(WindowCall window, Aggregator aggregator, boolean ordered) {
    this.window = window;
    this.aggregator = aggregator;
    // Without an order all rows are peers, so a RANGE frame is the whole partition.
    moves =
        (!window.start().unbounded() || !window.end().unbounded())
            && (ordered || window.unit() == WindowCall.Unit.ROWS);
  }

  @Override
  Function<Input, Pass> prepare(ProjectionBuilder columns) {
    AggregateState state = aggregator.state();
    Type type = window.call().type();
    boolean merges = !state.distinct() && !state.isHolistic();
    if (merges && !RunningAggregate.suits(window)) {
      AccumulatorInput mapping = AccumulatorInput.of(state, columns);
      return input -> new SegmentTree(aggregator, mapping, input);
    }
    boolean slides = moves && !merges;
    if (slides && !state.distinct() && aggregator.finisher() instanceof Quantile quantile) {
      int column = columns.add(state.inputs().get(0));
      return input -> new SlidingAggregate.MovingQuantile(input, column, type, quantile);
    }
    if (slides && window.call().function().equals("count")) {
      int column = columns.add(state.guards().get(0));
      return input -> new SlidingAggregate.DistinctCount(input, column);
    }
    ProjectionBuilder own = new ProjectionBuilder(List.of());
    AccumulatorInput mapping = AccumulatorInput.of(state, own);
    int[] positions = columns.addAll(own.expressions());
    return input ->
        merges
            ? new RunningAggregate(aggregator, mapping, positions, input)
            : new PerFrameAggregate(aggregator, mapping, positions, type, input);
  }
}
