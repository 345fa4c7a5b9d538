package io.cuboid.engine;

import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorMetrics;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.OrderedReader;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.Batch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A running query. One thread at a time reads it, and any may close it. */
public final class RunningQuery implements AutoCloseable {
  /**
   * The figures of one plan node, for EXPLAIN ANALYZE.
   *
   * @param rows how many it gave
   * @param nanos the time spent in it but not in its inputs, summed over all threads
   * @param spilledBytes how much it wrote to temporary files
   * @param keysSent how many join keys a dynamic filter sent to its source
   */
  public record OperatorStats(long rows, long nanos, long spilledBytes, int keysSent) {
    public OperatorStats(long rows, long nanos) {
      this(rows, nanos, 0, 0);
    }
  }

  private final Plan plan;
  private final OperatorFactory operators;
  private final OperatorContext context;
  private final Consumer<RunningQuery> onEnd;
  private OperatorOutput.@Nullable Reader rows;
  private @Nullable CuboidException failure;
  private volatile boolean reading;
  private volatile boolean closed;
  private boolean ended;

  RunningQuery(
      Plan plan, OperatorFactory operators, OperatorContext context, Consumer<RunningQuery> onEnd) {
    this.plan = plan;
    this.operators = operators;
    this.context = context;
    this.onEnd = onEnd;
  }

  /**
   * The next batch in order, which is never empty and is valid until the next call; null at the
   * end. The end or a failure frees all that the query held.
   */
  public synchronized @Nullable Batch next() {
    if (failure != null) {
      throw failure;
    }
    if (ended) {
      return null;
    }
    reading = true;
    try {
      if (closed) {
        stop();
      }
      context.check();
      if (rows == null) {
        operators.fetches().startAggregations(plan, context);
        rows = OrderedReader.ofAll(operators.of(plan).open(context), context);
      }
      Batch batch = rows.next();
      if (batch == null) {
        end();
      }
      return batch;
    } catch (RuntimeException | Error thrown) {
      throw fail(thrown);
    } finally {
      reading = false;
    }
  }

  /** The figures of a node of the plan, found by identity. Complete once the run has ended. */
  public OperatorStats statistics(Plan node) {
    OperatorMetrics metrics = operators.metricsOf(node);
    return new OperatorStats(
        metrics.rows().sum(),
        Math.max(0, metrics.nanos().sum()),
        metrics.spilledBytes().sum(),
        operators.fetches().keysSent(node));
  }

  /** Stops the work, waits for it, and gives back its memory and temporary files. */
  @Override
  public void close() {
    closed = true;
    // Cancelling makes a source ask its server to stop, which an idle reader does not need.
    if (reading) {
      stop();
    }
    synchronized (this) {
      if (!ended) {
        failure = SqlState.CANCELLED.error("The query was closed");
        end();
      }
    }
  }

  private void stop() {
    context.cancellation().cancel("The query was closed");
  }

  private CuboidException fail(Throwable thrown) {
    RuntimeException closing = null;
    try {
      end();
    } catch (RuntimeException e) {
      closing = e;
    }
    failure = context.rootFailure(thrown);
    if (closing != null && closing != failure) {
      failure.addSuppressed(closing);
    }
    return failure;
  }

  private void end() {
    ended = true;
    rows = null;
    try {
      context.close();
    } finally {
      onEnd.accept(this);
    }
  }
}
