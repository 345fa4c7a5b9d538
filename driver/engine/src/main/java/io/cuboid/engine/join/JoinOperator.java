package io.cuboid.engine.join;

import io.cuboid.engine.fetch.DynamicFilter;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A hash join. The right input is the build side and is read first; if it fits in memory, the left
 * streams past it. A join without keys is the same, with all right rows in one chain. If there are
 * dynamic filters to the right, the left is spooled before that, and its keys narrow the right's
 * scan.
 */
public record JoinOperator(
    Plan.Join plan,
    Operator left,
    Operator right,
    List<DynamicFilter> toLeft,
    List<DynamicFilter> toRight)
    implements Operator {
  @Override
  public OperatorOutput open(OperatorContext context) {
    JoinLayout layout = JoinLayout.of(plan);
    if (toRight.isEmpty()) {
      return join(layout, () -> layout.left().open(left, context), toLeft, context);
    }
    Spool leftRows =
        BatchReaders.spoolInOrder(
            reading -> layout.left().open(left, reading), layout.left().types(), context);
    if (leftRows.rows() == 0) {
      return OperatorOutput.empty();
    }
    toRight.forEach(filter -> filter.send(leftRows, layout.left().keys()[filter.key()], context));
    return join(layout, () -> BatchReaders.output(leftRows, context), List.of(), context);
  }

  private OperatorOutput join(
      JoinLayout layout,
      Supplier<OperatorOutput> leftInput,
      List<DynamicFilter> dynamicFilters,
      OperatorContext context) {
    OperatorContext reading = context.child();
    Spool rightRows = reading.spool(layout.right().types());
    PipelineWorkers.drain(layout.right().open(right, context), context, worker -> rightRows::keep);
    if (rightRows.rows() == 0 && !layout.givesUnmatchedLeft()) {
      return OperatorOutput.empty();
    }
    Runnable sendFilters =
        () ->
            dynamicFilters.forEach(
                filter -> filter.send(rightRows, layout.right().keys()[filter.key()], context));
    long needed = JoinHashTable.neededBytes(rightRows.rows(), rightRows.bytes());
    if (rightRows.rows() > 0 && !context.reserve().tryResize(needed)) {
      sendFilters.run();
      PartitionedJoin join = new PartitionedJoin(layout, context, needed);
      join.addRight(BatchReaders.output(rightRows, context));
      rightRows.close();
      reading.close();
      return join.with(leftInput.get());
    }
    JoinHashTable table = build(layout, rightRows, sendFilters, context);
    rightRows.close();
    reading.close();
    OperatorOutput leftRows = leftInput.get();
    AtomicInteger unfinished = new AtomicInteger(leftRows.count());
    return new OperatorOutput(
        leftRows.count(),
        leftRows.workers(),
        () ->
            new ProbeCursor(
                layout,
                new JoinProbe(layout, table, context),
                leftRows.cursor(),
                () ->
                    unfinished.decrementAndGet() == 0
                        ? table.unmatched(context.batchRows())
                        : () -> null));
  }

  /**
   * Builds the table, and meanwhile does other work with its rows. Few rows are not worth waking a
   * thread.
   */
  private static JoinHashTable build(
      JoinLayout layout, Spool rows, Runnable meanwhile, OperatorContext context) {
    int workers = (int) Math.min(context.threads(), 1 + rows.rows() / (8L * context.batchRows()));
    JoinHashTable[] table = new JoinHashTable[1];
    List<Runnable> tasks =
        List.of(
            () -> table[0] = new JoinHashTable(layout, rows, 0, rows.pageCount(), workers, context),
            meanwhile);
    PipelineWorkers.forEach(tasks.size(), workers, context, task -> tasks.get(task).run());
    return table[0];
  }

  /** The split that ends last also emits the unmatched right rows, so no thread has to wait. */
  private static final class ProbeCursor implements Cursor {
    private final JoinLayout layout;
    private final JoinProbe probe;
    private final Cursor input;
    private final Supplier<OperatorOutput.Reader> onSplitEnd;
    private OperatorOutput.@Nullable Reader tail;

    ProbeCursor(
        JoinLayout layout,
        JoinProbe probe,
        Cursor input,
        Supplier<OperatorOutput.Reader> onSplitEnd) {
      this.layout = layout;
      this.probe = probe;
      this.input = input;
      this.onSplitEnd = onSplitEnd;
    }

    @Override
    public void start(int split) {
      tail = null;
      input.start(split);
    }

    @Override
    public @Nullable Batch next() {
      while (tail == null) {
        Batch joined = probe.next();
        if (joined != null) {
          return joined;
        }
        Batch batch = input.next();
        if (batch == null) {
          tail = onSplitEnd.get();
        } else {
          probe.start(batch, true);
        }
      }
      return tail.next();
    }

    @Override
    public boolean prefersNeighbours() {
      return input.prefersNeighbours();
    }

    /** A left row that is left out must not make a right row seem unmatched. */
    @Override
    public void applyHint(ScanHint hint) {
      if (hint instanceof ScanHint.UpTo
          && hint.column() < layout.left().width()
          && !layout.givesUnmatchedRight()) {
        input.applyHint(hint);
      }
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
