package io.cuboid.engine.window;

import io.cuboid.engine.accumulator.Accumulator;
import io.cuboid.engine.accumulator.AccumulatorInput;
import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.column.Batches;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over frames that start with their partition and never shrink, such as a running or a
 * whole partition's sum. Each row is added once, to the first frame that has it, and a prefix scan
 * then merges each frame's state into those after it.
 */
final class RunningAggregate implements WindowFunction.Pass {
  private final Aggregator aggregator;
  private final WindowFunction.Input input;
  private final RangeGatherer gatherer;

  /** The states of the rows that each frame of the page adds. */
  private Accumulator additions;

  // The last frame of the page before, and its state.
  private long lastStart = -1;
  private long lastEnd;
  private @Nullable Batch lastState;

  RunningAggregate(
      Aggregator aggregator, AccumulatorInput mapping, int[] columns, WindowFunction.Input input) {
    this.aggregator = aggregator;
    this.input = input;
    additions = accumulator(0);
    gatherer =
        new RangeGatherer(
            input.chunk(),
            page -> Batches.pick(page, columns),
            (groups, rows) -> mapping.add(rows, groups, false, additions),
            input.context());
  }

  static boolean suits(WindowCall window) {
    Expr end = window.end().value();
    return window.start().unbounded()
        && (end == null || (window.unit() == WindowCall.Unit.ROWS && end instanceof Expr.Literal));
  }

  @Override
  public Vector compute(WindowPage page) {
    int[] frameOfRow = new int[page.size()];
    WindowFrames frames = input.frames().apply(page).distinct(frameOfRow);
    int count = frames.size();
    additions = accumulator(count);
    if (lastState != null && frames.starts()[0] == lastStart) {
      additions.merge(new int[1], lastState);
    }
    boolean[] continues = new boolean[count];
    for (int frame = 0; frame < count; frame++) {
      long start = frames.starts()[frame];
      continues[frame] = frame > 0 && start == lastStart;
      gatherer.add(frame, start == lastStart ? lastEnd : start, frames.ends()[frame]);
      lastStart = start;
      lastEnd = frames.ends()[frame];
    }
    gatherer.flush();
    Batch states = scan(additions.states(0, count), continues);
    lastState = states.slice(count - 1, count);
    FlatVector results = aggregator.finisher().finish(states, input.context().cancellation());
    return count == page.size() ? results : results.select(frameOfRow, page.size());
  }

  /**
   * Each state merged after all those that it continues. It merges neighbours in pairs, scans the
   * pairs, and fills in the states between them, which takes linear time and few calls.
   */
  private Batch scan(Batch states, boolean[] continues) {
    int count = states.size();
    Merges pairs = new Merges(count);
    boolean[] pairContinues = new boolean[count / 2];
    boolean any = false;
    for (int pair = 0; pair < count / 2; pair++) {
      if (continues[2 * pair + 1]) {
        pairs.add(pair, 2 * pair);
      }
      pairs.add(pair, 2 * pair + 1);
      pairContinues[pair] = continues[2 * pair] && continues[2 * pair + 1];
      any |= continues[2 * pair] || continues[2 * pair + 1];
    }
    if (!any && !continues[count - 1]) {
      return states;
    }
    Accumulator paired = accumulator(count / 2);
    pairs.apply(states, paired);
    Batch scanned = scan(paired.states(0, count / 2), pairContinues);

    Merges earlier = new Merges(count);
    Merges own = new Merges(count);
    for (int state = 0; state < count; state++) {
      if (state % 2 == 1 || continues[state]) {
        earlier.add(state, (state - 1) / 2);
      }
      if (state % 2 == 0) {
        own.add(state, state);
      }
    }
    Accumulator totals = accumulator(count);
    earlier.apply(scanned, totals);
    own.apply(states, totals);
    return totals.states(0, count);
  }

  private Accumulator accumulator(int groups) {
    Accumulator accumulator = aggregator.state().newAccumulator();
    accumulator.grow(groups);
    return accumulator;
  }

  /** Which states to merge into which groups, in order. */
  private static final class Merges {
    private final int[] groups;
    private final int[] rows;
    private int count;

    Merges(int most) {
      groups = new int[most];
      rows = new int[most];
    }

    void add(int group, int row) {
      groups[count] = group;
      rows[count++] = row;
    }

    void apply(Batch states, Accumulator target) {
      target.merge(groups, states.select(rows, count));
    }
  }
}
