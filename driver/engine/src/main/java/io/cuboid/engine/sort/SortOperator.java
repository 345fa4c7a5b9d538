package io.cuboid.engine.sort;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.OrderedReader;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.engine.stream.ProjectOperator;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Its input in order, as one split. Workers make sorted runs, and then merge them: by ranges of
 * keys on all threads if they are in memory, and otherwise as the rows are read.
 *
 * @param limit how many of the first rows are wanted; those after them may be missing
 */
public record SortOperator(Operator input, List<Type> types, List<SortColumn> keys, long limit)
    implements Operator {
  private static final int MOST_RUNS_PER_MERGE = 128;

  /**
   * A merge may hold this many bytes of pages whatever the budget says, so that it always makes
   * progress.
   */
  private static final long ALWAYS_MERGED_BYTES = 8 * Spool.PAGE_BYTES;

  /** Sorts by expressions, which are carried as extra columns. */
  public static Operator of(Plan.Sort plan, Operator input, long limit) {
    int width = plan.columns().size();
    ProjectionBuilder columns = ProjectionBuilder.extending(plan.types());
    List<SortColumn> keys = SortColumn.of(plan.keys(), columns);
    Operator sort =
        new SortOperator(
            new ProjectOperator(input, columns.expressions()), columns.types(), keys, limit);
    return context -> sort.open(context).map(() -> batch -> Batches.columns(batch, 0, width));
  }

  @Override
  public OperatorOutput open(OperatorContext context) {
    List<Spool> made = Collections.synchronizedList(new ArrayList<>());
    TopNBound bound = new TopNBound(keys);
    PipelineWorkers.drain(
        input.open(context),
        context,
        worker -> new SortedRunBuilder(context, types, keys, limit, bound, made::add));
    List<Spool> runs = made;
    if (runs.isEmpty()) {
      return OperatorOutput.empty();
    }
    if (runs.size() > 1
        && context.threads() > 1
        && !keys.isEmpty()
        && runs.stream().allMatch(Spool::isInMemory)) {
      OperatorContext merging = context.stoppableChild();
      return OperatorOutput.of(
          OrderedReader.ofFirst(new KeyRanges(runs, keys, merging).merged(), merging));
    }
    int fanIn = reserveFanIn(runs, context.reserve());
    while (runs.size() > fanIn) {
      List<Spool> longer = new ArrayList<>();
      for (int from = 0; from < runs.size(); from += fanIn) {
        longer.add(mergeToDisk(runs.subList(from, Math.min(runs.size(), from + fanIn)), context));
      }
      runs = longer;
    }
    return OperatorOutput.of(merge(runs, context));
  }

  /** How many runs to merge at once, each with a page being read and a share of the output. */
  private static int reserveFanIn(List<Spool> runs, MemoryReservation memory) {
    long pageBytes =
        Math.max(
            Spool.PAGE_BYTES, runs.stream().mapToLong(Spool::largestPageBytes).max().orElse(0));
    int fanIn = MOST_RUNS_PER_MERGE;
    while (fanIn > 2
        && fanIn * pageBytes > ALWAYS_MERGED_BYTES
        && !memory.tryResize(2 * pageBytes * Math.min(runs.size(), fanIn))) {
      fanIn /= 2;
    }
    return fanIn;
  }

  private OperatorOutput.Reader merge(List<Spool> runs, OperatorContext context) {
    return runs.size() == 1
        ? BatchReaders.pages(runs.get(0))
        : new RunMerger(
            runs.stream().map(BatchReaders::pages).toList(), types, keys, context.batchRows());
  }

  private Spool mergeToDisk(List<Spool> runs, OperatorContext context) {
    Spool merged = context.spool(types);
    OperatorOutput.Reader rows = merge(runs, context);
    for (Batch batch = rows.next(); batch != null && merged.rows() < limit; batch = rows.next()) {
      context.check();
      merged.add(batch, false);
    }
    runs.forEach(Spool::close);
    return merged;
  }
}
