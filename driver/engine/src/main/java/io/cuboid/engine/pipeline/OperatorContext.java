package io.cuboid.engine.pipeline;

import io.cuboid.engine.memory.MemoryBudget;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.SpillFile;
import io.cuboid.engine.memory.Spool;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.type.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What one operator runs with, and the owner of the memory and files that it holds. Contexts form a
 * tree like the plan's, and closing one closes everything in it, the newest first.
 */
public final class OperatorContext implements AutoCloseable {
  /** The size, in batches, of the splits into which operators cut their results. */
  public static final int BATCHES_PER_SPLIT = 32;

  private static final String FAILED = "Another part of the query failed";

  /** What all the operators of a query share. */
  public record QueryResources(
      Evaluator evaluator,
      Executor pool,
      MemoryBudget budget,
      SpillFile.Folder tempFolder,
      int threads,
      int batchRows) {}

  private final QueryResources shared;
  private final Cancellation cancellation;
  private final OperatorMetrics metrics;
  private final AtomicReference<Throwable> cause;
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final MemoryReservation spoolMemory;
  private final SpillFile spillFile;

  private OperatorContext(
      QueryResources shared,
      Cancellation cancellation,
      OperatorMetrics metrics,
      AtomicReference<Throwable> cause) {
    this.cause = cause;
    this.shared = shared;
    this.cancellation = cancellation;
    this.metrics = metrics;
    spoolMemory = new MemoryReservation(shared.budget);
    spillFile = new SpillFile(shared.tempFolder);
    closers.push(spoolMemory::close);
    closers.push(spillFile::close);
    closers.push(() -> metrics.spilledBytes().add(spillFile.size()));
  }

  /** A context that stops when {@code outer} is cancelled, and can also be stopped alone. */
  public static OperatorContext within(
      Cancellation outer, QueryResources shared, OperatorMetrics metrics) {
    return within(outer, shared, metrics, new AtomicReference<>());
  }

  private static OperatorContext within(
      Cancellation outer,
      QueryResources shared,
      OperatorMetrics metrics,
      AtomicReference<Throwable> cause) {
    Cancellation inner = new Cancellation();
    OperatorContext context = new OperatorContext(shared, inner, metrics, cause);
    context.onClose(outer.whenCancelled(() -> passOn(outer, inner))::close);
    return context;
  }

  private static void passOn(Cancellation from, Cancellation to) {
    try {
      from.check();
    } catch (CuboidException reason) {
      to.cancel(reason.getMessage());
    }
  }

  /** A context for part of this operator's work, which may be closed before this one. */
  public OperatorContext child() {
    return child(metrics);
  }

  OperatorContext child(OperatorMetrics childMeter) {
    return adopt(new OperatorContext(shared, cancellation, childMeter, cause));
  }

  /** A child whose work can be stopped while the rest of the query goes on. */
  public OperatorContext stoppableChild() {
    return adopt(within(cancellation, shared, metrics, cause));
  }

  public int threads() {
    return shared.threads;
  }

  public int batchRows() {
    return shared.batchRows;
  }

  public Evaluator evaluator() {
    return shared.evaluator.cancelledBy(cancellation);
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** Throws if the work should stop. */
  public void check() {
    cancellation.check();
  }

  /** Stops the work because a worker failed. */
  void fail(Throwable thrown) {
    if (!cancellation.isCancelled()) {
      cause.compareAndSet(null, thrown);
    }
    cancellation.cancel(FAILED);
  }

  /**
   * The error to show. If this thread only saw that it was cancelled, that is the worker's failure
   * which cancelled it.
   */
  public CuboidException rootFailure(Throwable thrown) {
    Throwable first = cause.get();
    boolean stopped = thrown instanceof CuboidException known && known.getMessage().equals(FAILED);
    return WorkerFailures.describe(stopped && first != null ? first : thrown);
  }

  public long memoryLimit() {
    return shared.budget.limit();
  }

  public MemoryReservation reserve() {
    MemoryReservation reservation = new MemoryReservation(shared.budget);
    onClose(reservation::close);
    return reservation;
  }

  public Spool spool(List<Type> types) {
    return new Spool(types, spoolMemory, spillFile);
  }

  public void onClose(Runnable closer) {
    synchronized (closers) {
      closers.push(closer);
    }
  }

  /** Call it once no thread works here any more. A failure does not keep the rest from closing. */
  @Override
  public void close() {
    RuntimeException failure = null;
    for (Runnable closer = nextCloser(); closer != null; closer = nextCloser()) {
      try {
        closer.run();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  OperatorMetrics metrics() {
    return metrics;
  }

  Executor pool() {
    return shared.pool;
  }

  private OperatorContext adopt(OperatorContext child) {
    onClose(child::close);
    return child;
  }

  private @Nullable Runnable nextCloser() {
    synchronized (closers) {
      return closers.poll();
    }
  }
}
