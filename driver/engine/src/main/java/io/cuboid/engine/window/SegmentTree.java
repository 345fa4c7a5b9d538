package io.cuboid.engine.window;

import io.cuboid.engine.accumulator.Accumulator;
import io.cuboid.engine.accumulator.AccumulatorInput;
import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * A segment tree, which aggregates any frame in logarithmic time. The lowest level holds a state
 * for each row, and each higher one a state for every four below it; a frame is merged, left to
 * right, from the few states that cover it. Nothing is subtracted, so floating-point sums do not
 * drift.
 */
final class SegmentTree implements WindowFunction.Pass {
  private static final int FAN_OUT = 4;

  private final Aggregator aggregator;
  private final WindowFunction.Input input;
  private final OperatorContext context;
  private final List<Type> types;
  private final List<Level> levels = new ArrayList<>();

  private final class Level {
    final Spool states = context.spool(types);
    final RangeGatherer gatherer =
        new RangeGatherer(
            states, page -> page, (groups, rows) -> target.merge(groups, rows), context);
  }

  /** The accumulator that the ranges of each level are merged into. */
  private Accumulator target;

  SegmentTree(Aggregator aggregator, AccumulatorInput mapping, WindowFunction.Input input) {
    this.aggregator = aggregator;
    this.input = input;
    context = input.context();
    types = aggregator.state().types();
    target = aggregator.state().newAccumulator();
    Level leaves = new Level();
    for (int index = 0; index < input.chunk().pageCount(); index++) {
      context.check();
      Batch page = input.chunk().page(index);
      startGroups(page.size());
      mapping.add(page, Vectors.identity(page.size()), false, target);
      leaves.states.keep(target.states(0, page.size()));
    }
    levels.add(leaves);
    while (levels.get(levels.size() - 1).states.rows() >= FAN_OUT) {
      levels.add(above(levels.get(levels.size() - 1)));
    }
  }

  @Override
  public Vector compute(WindowPage page) {
    int[] frameOfRow = new int[page.size()];
    WindowFrames frames = input.frames().apply(page).distinct(frameOfRow);
    startGroups(frames.size());
    cover(0, frames.starts(), frames.ends());
    FlatVector results =
        aggregator.finisher().finish(target.states(0, frames.size()), context.cancellation());
    return frames.size() == page.size() ? results : results.select(frameOfRow, page.size());
  }

  private void startGroups(int count) {
    target = aggregator.state().newAccumulator();
    target.grow(count);
  }

  private Level above(Level below) {
    Level level = new Level();
    long size = below.states.rows() / FAN_OUT;
    int step = Batch.rowsThatFit(below.states.bytes() / size, context.batchRows());
    for (long first = 0; first < size; first += step) {
      int count = (int) Math.min(step, size - first);
      startGroups(count);
      for (int group = 0; group < count; group++) {
        below.gatherer.add(group, (first + group) * FAN_OUT, (first + group + 1) * FAN_OUT);
      }
      below.gatherer.flush();
      level.states.keep(target.states(0, count));
    }
    return level;
  }

  /**
   * Merges each range's unaligned left end, then its middle from the level above, then its right
   * end.
   */
  private void cover(int level, long[] starts, long[] ends) {
    RangeGatherer gatherer = levels.get(level).gatherer;
    long[] parentStarts = new long[starts.length];
    long[] parentEnds = new long[starts.length];
    boolean anyMiddle = false;
    for (int group = 0; group < starts.length; group++) {
      long parentStart = (starts[group] + FAN_OUT - 1) / FAN_OUT;
      long parentEnd = ends[group] / FAN_OUT;
      if (parentStart < parentEnd) {
        gatherer.add(group, starts[group], parentStart * FAN_OUT);
        parentStarts[group] = parentStart;
        parentEnds[group] = parentEnd;
        anyMiddle = true;
      } else {
        gatherer.add(group, starts[group], ends[group]);
      }
    }
    gatherer.flush();
    if (anyMiddle) {
      cover(level + 1, parentStarts, parentEnds);
      for (int group = 0; group < starts.length; group++) {
        if (parentEnds[group] > 0) {
          gatherer.add(group, parentEnds[group] * FAN_OUT, ends[group]);
        }
      }
      gatherer.flush();
    }
  }
}
