package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.period.TimeStep;
import io.cuboid.spi.expr.Expr;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The groups, filters and days under which a measure is evaluated: the query's own, as the
 * modifiers around the measure have changed them.
 *
 * @param steps the time metrics and FILTERs, outermost first
 * @param sets the indexes of the grouping sets in which the value is used
 * @param timeFacts the facts under the outermost time metric; the latest day in any of them ends an
 *     open time filter
 */
record MeasureContext(
    CubeSlice slice, List<TimeStep> steps, List<Integer> sets, List<Fact> timeFacts) {
  static MeasureContext of(CubeSlice slice) {
    return new MeasureContext(slice, List.of(), slice.setNumbers(), List.of());
  }

  /** The context inside one more step, whose operand reads {@code facts}. */
  MeasureContext then(TimeStep step, List<Fact> facts) {
    return new MeasureContext(
        slice, Plans.concat(steps, List.of(step)), sets, timeFacts.isEmpty() ? facts : timeFacts);
  }

  MeasureContext inSets(List<Integer> some) {
    return new MeasureContext(slice, steps, some, timeFacts);
  }

  /** Adds grouping keys, by position, to the sets in use. */
  MeasureContext alsoBy(Map<Integer, Expr> keys) {
    return new MeasureContext(slice.alsoBy(keys, sets), steps, sets, timeFacts);
  }

  MeasureContext where(List<Expr> conditions) {
    return conditions.isEmpty() ? this : then(new TimeStep.Filter(conditions), List.of());
  }

  MeasureContext ignoring(BitSet ignored) {
    UnaryOperator<TimeStep> pruned =
        step ->
            step instanceof TimeStep.Filter filter
                ? new TimeStep.Filter(slice.without(filter.conditions(), ignored))
                : step;
    return new MeasureContext(
        slice.ignoring(ignored), steps.stream().map(pruned).toList(), sets, timeFacts);
  }

  /**
   * The steps up to the innermost time metric. FILTERs inside that one just test the fact's rows.
   */
  List<TimeStep> timeSteps() {
    int end = steps.size();
    while (end > 0 && steps.get(end - 1) instanceof TimeStep.Filter) {
      end--;
    }
    return steps.subList(0, end);
  }

  /** The dimensions that the slice and some of the steps read. */
  BitSet dimensions(List<TimeStep> some) {
    BitSet read = Plans.read(some.stream().flatMap(step -> step.expressions().stream()).toList());
    read.or(slice.dimensions());
    return read.get(0, slice.cube().width());
  }
}
