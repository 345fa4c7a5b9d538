package io.cuboid.engine.pipeline;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.vector.Batch;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one plan node. Time is added for every call into the node and taken from the node
 * that called, so each is left with its own.
 */
public record OperatorMetrics(LongAdder rows, LongAdder nanos, LongAdder spilledBytes) {
  public OperatorMetrics() {
    this(new LongAdder(), new LongAdder(), new LongAdder());
  }

  /** Runs an operator in a workspace of its own, measures it, and checks for cancellation. */
  public Operator measure(Operator operator) {
    return parent -> {
      OperatorContext workspace = parent.child(this);
      long start = System.nanoTime();
      try {
        OperatorOutput flow = operator.open(workspace);
        return new OperatorOutput(
            flow.count(),
            flow.workers(),
            () -> new MeteredCursor(flow.cursor(), workspace, parent.meter()),
            workspace::close);
      } finally {
        charge(start, parent.meter());
      }
    };
  }

  private void charge(long start, OperatorMetrics caller) {
    long elapsed = System.nanoTime() - start;
    nanos.add(elapsed);
    caller.nanos.add(-elapsed);
  }

  private record MeteredCursor(Cursor input, OperatorContext workspace, OperatorMetrics caller)
      implements Cursor {
    @Override
    public void start(int split) {
      workspace.check();
      long start = System.nanoTime();
      input.start(split);
      workspace.meter().charge(start, caller);
    }

    @Override
    public @Nullable Batch next() {
      workspace.check();
      long start = System.nanoTime();
      Batch batch = input.next();
      workspace.meter().charge(start, caller);
      if (batch != null) {
        workspace.meter().rows.add(batch.size());
      }
      return batch;
    }

    @Override
    public boolean prefersNeighbours() {
      return input.prefersNeighbours();
    }

    @Override
    public void advise(ScanHint advice) {
      input.advise(advice);
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
