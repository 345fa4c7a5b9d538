package io.cuboid.engine.pipeline;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Workers copy the batches of their splits into queues, which the reader empties in split order.
 * All queues share one bound, but the split being read may always queue a batch, so it never waits
 * for those behind it.
 */
final class ReadAheadReader implements OrderedReader {
  private static final long BYTES_PER_WORKER = 8 << 20;

  private record Queued(Batch batch, long bytes) {}

  private static final class Part {
    final Queue<Queued> batches = new ArrayDeque<>();
    boolean ended;
    @Nullable CuboidException failure;
  }

  private final OperatorOutput output;
  private final OperatorContext context;
  private final boolean failsInOrder;
  private final PipelineWorkers workers;
  private final long mostBytes;
  private final MemoryReservation memory;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition hasRows = lock.newCondition();
  private final Condition hasRoom = lock.newCondition();

  /** The splits that are claimed and not yet read, in order. */
  private final Deque<Part> parts = new ArrayDeque<>();

  private int claimed;
  private long queuedBytes;

  private ReadAheadReader(OperatorOutput output, OperatorContext context, boolean failsInOrder) {
    this.output = output;
    this.context = context;
    this.failsInOrder = failsInOrder;
    workers = new PipelineWorkers(context);
    mostBytes = BYTES_PER_WORKER * output.usefulWorkers();
    memory = context.reserve();
  }

  static ReadAheadReader start(
      OperatorOutput output, int firstSplit, OperatorContext context, boolean failsInOrder) {
    ReadAheadReader reader = new ReadAheadReader(output, context, failsInOrder);
    reader.claimed = firstSplit;
    context.onClose(context.cancellation().whenCancelled(reader::wakeAll)::close);
    context.onClose(reader::stop);
    for (int worker = 0; worker < output.usefulWorkers(); worker++) {
      reader.workers.start(reader::work);
    }
    return reader;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = take();
    if (batch == null) {
      workers.await();
      workers.throwIfFailed();
      context.check();
    }
    return batch;
  }

  /** The next batch, or null at the end or on cancellation. */
  private @Nullable Batch take() {
    lock.lock();
    try {
      while (!context.cancellation().isCancelled() && !isAtEnd()) {
        Part head = parts.peek();
        if (head != null && !head.batches.isEmpty()) {
          Queued queued = head.batches.remove();
          queuedBytes -= queued.bytes;
          // Waking the workers for every batch would cost more than the batch.
          if (head.batches.isEmpty() || queuedBytes <= mostBytes / 2) {
            hasRoom.signalAll();
          }
          return queued.batch;
        } else if (head != null && head.failure != null) {
          throw head.failure;
        } else if (head != null && head.ended) {
          parts.remove();
          hasRoom.signalAll();
        } else {
          await(hasRows);
        }
      }
      return null;
    } finally {
      lock.unlock();
    }
  }

  private boolean isAtEnd() {
    return parts.isEmpty() && claimed == output.count();
  }

  private void work() {
    try (Cursor cursor = output.cursor()) {
      while (true) {
        Part part = new Part();
        int split = claim(part);
        if (split < 0 || !read(cursor, split, part)) {
          return;
        }
      }
    }
  }

  private int claim(Part part) {
    lock.lock();
    try {
      if (claimed == output.count()) {
        return -1;
      }
      parts.add(part);
      return claimed++;
    } finally {
      lock.unlock();
    }
  }

  private boolean read(Cursor cursor, int split, Part part) {
    CuboidException failure = null;
    try {
      cursor.start(split);
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        put(part, new Queued(batch.copy(), Batches.flatBytes(batch)));
      }
    } catch (CuboidException e) {
      if (!failsInOrder) {
        throw e;
      }
      failure = e;
    }
    lock.lock();
    try {
      part.failure = failure;
      part.ended = true;
      hasRows.signal();
    } finally {
      lock.unlock();
    }
    return failure == null;
  }

  private void put(Part part, Queued queued) {
    lock.lock();
    try {
      context.check();
      while (!fits(queued.bytes) && !(part == parts.peek() && part.batches.isEmpty())) {
        await(hasRoom);
        context.check();
      }
      part.batches.add(queued);
      queuedBytes += queued.bytes;
      if (part == parts.peek()) {
        hasRows.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  private boolean fits(long bytes) {
    return queuedBytes + bytes <= mostBytes && memory.tryResize(queuedBytes + bytes);
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers wait in a loop.
  private void await(Condition condition) {
    long start = System.nanoTime();
    condition.awaitUninterruptibly();
    context.metrics().nanos().add(start - System.nanoTime());
  }

  private void wakeAll() {
    lock.lock();
    try {
      hasRows.signalAll();
      hasRoom.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private void stop() {
    boolean early;
    lock.lock();
    try {
      early = !isAtEnd();
    } finally {
      lock.unlock();
    }
    if (early) {
      context.cancellation().cancel("No more rows are needed");
    }
    workers.await();
  }
}
