package io.cuboid.engine.pipeline;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.scan.Statistic;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The metrics of one plan node. The time of every call into the node is added here and subtracted
 * from the calling node, so each is left with its own.
 */
public record OperatorMetrics(LongAdder rows, LongAdder nanos, LongAdder spilledBytes) {
  public OperatorMetrics() {
    this(new LongAdder(), new LongAdder(), new LongAdder());
  }

  /**
   * Wraps an operator so that it runs in a context of its own, is measured, and checks for
   * cancellation.
   */
  public Operator measure(Operator operator) {
    return parent -> {
      OperatorContext context = parent.child(this);
      long start = System.nanoTime();
      try {
        OperatorOutput output = operator.open(context);
        return new OperatorOutput(
            output.count(),
            output.workers(),
            () -> new MeasuredCursor(output.cursor(), context, parent.metrics()),
            context::close);
      } finally {
        charge(start, parent.metrics());
      }
    };
  }

  private void charge(long start, OperatorMetrics caller) {
    long elapsed = System.nanoTime() - start;
    nanos.add(elapsed);
    caller.nanos.add(-elapsed);
  }

  private record MeasuredCursor(Cursor input, OperatorContext context, OperatorMetrics caller)
      implements Cursor {
    @Override
    public void start(int split) {
      context.check();
      long start = System.nanoTime();
      input.start(split);
      context.metrics().charge(start, caller);
    }

    @Override
    public @Nullable Batch next() {
      context.check();
      long start = System.nanoTime();
      Batch batch = input.next();
      context.metrics().charge(start, caller);
      if (batch != null) {
        context.metrics().rows.add(batch.size());
      }
      return batch;
    }

    @Override
    public Statistic.@Nullable Summary summarize(List<Statistic> wanted) {
      long start = System.nanoTime();
      Statistic.Summary summary = input.summarize(wanted);
      context.metrics().charge(start, caller);
      if (summary != null) {
        context.metrics().rows.add(summary.rows());
      }
      return summary;
    }

    @Override
    public boolean prefersNeighbours() {
      return input.prefersNeighbours();
    }

    @Override
    public void applyHint(ScanHint hint) {
      input.applyHint(hint);
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
