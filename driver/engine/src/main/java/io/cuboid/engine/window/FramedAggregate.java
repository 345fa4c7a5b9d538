package io.cuboid.engine.window;

import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.accumulator.Feed;
import io.cuboid.engine.accumulator.Quantile;
import io.cuboid.engine.accumulator.State;
import io.cuboid.engine.column.ColumnList;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.function.Function;

/** An aggregate over each row's frame, by the best method that its state allows. */
final class FramedAggregate extends WindowFunction {
  private final WindowCall window;
  private final Aggregator aggregator;

  FramedAggregate(WindowCall window, Aggregator aggregator) {
    this.window = window;
    this.aggregator = aggregator;
  }

  @Override
  Function<Input, Pass> prepare(ColumnList columns) {
    State state = aggregator.state();
    Type type = window.call().type();
    if (!state.distinct() && !state.isHolistic()) {
      Feed feed = Feed.of(state, columns);
      return input -> new StateTree(aggregator, feed, input);
    }
    boolean moves = !window.start().unbounded() || !window.end().unbounded();
    if (moves && !state.distinct() && aggregator.finisher() instanceof Quantile quantile) {
      int column = columns.add(state.inputs().get(0));
      return input -> new SlidingValues.MovingQuantile(input, column, type, quantile);
    }
    if (moves && window.call().function().equals("count")) {
      int column = columns.add(state.guards().get(0));
      return input -> new SlidingValues.DistinctCount(input, column);
    }
    ColumnList own = new ColumnList(List.of());
    Feed feed = Feed.of(state, own);
    int[] positions = columns.addAll(own.expressions());
    return input -> new FrameByFrame(aggregator, feed, positions, type, input);
  }
}
