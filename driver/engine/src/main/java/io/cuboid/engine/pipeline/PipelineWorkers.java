package io.cuboid.engine.pipeline;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.vector.Batch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/**
 * Runs a pipeline on several threads. The first failure cancels the context and is the one thrown.
 */
public final class PipelineWorkers {
  /** One worker's private end of a pipeline. */
  public interface Sink {
    /**
     * Called before the first batch, with a way to send {@link ScanHint}s to the worker's input
     * from then on.
     */
    default void begin(Consumer<ScanHint> input) {}

    void accept(Batch batch);

    /** Called on the worker's thread after its last batch, unless the query has failed. */
    default void finish() {}
  }

  private final OperatorContext context;
  private final Semaphore ended = new Semaphore(0);
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private int started;

  PipelineWorkers(OperatorContext context) {
    this.context = context;
  }

  /**
   * Reads all of an operator's output into one sink for each worker, made from the worker's number,
   * and closes the output.
   */
  public static void drain(OperatorOutput input, OperatorContext context, IntFunction<Sink> sinks) {
    drain(input, context, () -> false, sinks);
  }

  /** The same, but the workers stop as soon as {@code enough} is true. */
  public static void drain(
      OperatorOutput input,
      OperatorContext context,
      BooleanSupplier enough,
      IntFunction<Sink> sinks) {
    SplitScheduler scheduler = new SplitScheduler(input.count(), input.usefulWorkers());
    run(
        input.usefulWorkers(),
        context,
        worker -> {
          Sink sink = sinks.apply(worker);
          try (Cursor cursor = input.cursor()) {
            sink.begin(cursor::applyHint);
            int claimant = cursor.prefersNeighbours() ? worker : 0;
            for (int split;
                !enough.getAsBoolean()
                    && (split = scheduler.claim(claimant)) != SplitScheduler.NONE; ) {
              cursor.start(split);
              for (Batch batch; !enough.getAsBoolean() && (batch = cursor.next()) != null; ) {
                context.check();
                sink.accept(batch);
              }
            }
          }
          sink.finish();
        });
    input.close();
  }

  /** Runs {@code count} tasks at once, the first on this thread, and waits for them all. */
  public static void run(int count, OperatorContext context, IntConsumer task) {
    PipelineWorkers workers = new PipelineWorkers(context);
    for (int worker = 1; worker < count; worker++) {
      int number = worker;
      workers.start(() -> task.accept(number));
    }
    workers.guard(() -> task.accept(0));
    workers.await();
    workers.throwIfFailed();
  }

  /** Runs numbered tasks, in about their order, on up to {@code workers} threads. */
  public static void forEach(int tasks, int workers, OperatorContext context, IntConsumer task) {
    AtomicInteger next = new AtomicInteger();
    run(
        Math.min(tasks, workers),
        context,
        worker -> {
          for (int number; (number = next.getAndIncrement()) < tasks; ) {
            context.check();
            task.accept(number);
          }
        });
  }

  void start(Runnable task) {
    guard(
        () -> {
          context.pool().execute(() -> work(task));
          started++;
        });
  }

  /** Waits until every started task has ended. */
  void await() {
    long start = System.nanoTime();
    ended.acquireUninterruptibly(started);
    started = 0;
    context.metrics().nanos().add(start - System.nanoTime());
  }

  void throwIfFailed() {
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw WorkerFailures.describe(thrown);
    }
  }

  private void work(Runnable task) {
    long start = System.nanoTime();
    try {
      guard(task);
      context.metrics().nanos().add(System.nanoTime() - start);
    } finally {
      ended.release();
    }
  }

  private void guard(Runnable task) {
    try {
      task.run();
    } catch (Throwable thrown) {
      failure.compareAndSet(null, thrown);
      context.fail(thrown);
    }
  }
}
