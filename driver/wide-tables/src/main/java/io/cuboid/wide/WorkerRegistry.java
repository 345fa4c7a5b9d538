package io.cuboid.wide;

import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.wide.flink.FlinkTask;
import io.cuboid.wide.follow.InProcessTask;
import io.cuboid.wide.work.WideTableContext;
import io.cuboid.wide.work.WideTableState;
import io.cuboid.wide.work.WideTableWorker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The workers of this process, by their table's id. Its owner lets one thread at a time add any.
 */
final class WorkerRegistry {
  /** How long another process is given to notice that it should stop. */
  private static final Duration HANDOVER = Duration.ofSeconds(3);

  private static final Duration LONGEST_PUBLISHING = Duration.ofMinutes(2);
  private static final Duration MOMENT = Duration.ofMillis(20);

  private final WideTableContext home;
  private final Map<String, WideTableWorker> workers = new ConcurrentHashMap<>();
  private boolean closed;

  WorkerRegistry(WideTableContext home) {
    this.home = home;
  }

  Optional<WideTableWorker> atWork(String id) {
    return Optional.ofNullable(workers.get(id)).filter(WideTableWorker::isAtWork);
  }

  /**
   * Starts a worker in place of any that runs here. {@code beforeStart} runs once the table's lock
   * is held.
   */
  WideTableWorker launch(
      String name,
      WideTableState progress,
      WideTableWorker.Task task,
      Cancellation cancellation,
      Consumer<WideTableWorker> beforeStart) {
    halt(progress.id());
    long deadline = System.nanoTime() + HANDOVER.toNanos();
    Optional<WideTableWorker> claimed = WideTableWorker.claim(name, home, progress, task);
    while (claimed.isEmpty()) {
      if (System.nanoTime() - deadline > 0) {
        throw SqlState.WRONG_STATE.error(
            "Another process keeps the wide table '"
                + name
                + "'; run this there, or STOP it first");
      }
      WideTableWorker.sleep(MOMENT, cancellation);
      claimed = WideTableWorker.claim(name, home, progress, task);
    }
    try {
      beforeStart.accept(claimed.get());
    } catch (RuntimeException e) {
      claimed.get().stop();
      throw e;
    }
    run(progress, claimed.get());
    return claimed.get();
  }

  /** Starts a worker if the table is started, has not failed, and no process maintains it. */
  void resume(String name, WideTableState progress) {
    if (!closed
        && progress.started()
        && progress.failure().isEmpty()
        && atWork(progress.id()).isEmpty()) {
      halt(progress.id());
      WideTableWorker.claim(
              name, home, progress, progress.onFlink() ? new FlinkTask() : new InProcessTask(false))
          .ifPresent(worker -> run(progress, worker));
    }
  }

  void halt(String id) {
    Optional.ofNullable(workers.remove(id)).ifPresent(WideTableWorker::stop);
  }

  /** Halts a table's worker, and removes its folder. */
  void forget(String id) {
    halt(id);
    Path folder = home.folder().resolve(id);
    try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw StoreFormat.failure("remove", folder, e);
    }
  }

  /**
   * A job that is being published gets time to finish, as a command line ends right after START.
   */
  void close() {
    closed = true;
    long deadline = System.nanoTime() + LONGEST_PUBLISHING.toNanos();
    for (WideTableWorker worker : workers.values()) {
      while (worker.isPublishing() && System.nanoTime() - deadline < 0) {
        WideTableWorker.sleep(MOMENT, new Cancellation());
      }
      worker.stop();
    }
    workers.clear();
  }

  private void run(WideTableState progress, WideTableWorker worker) {
    workers.put(progress.id(), worker);
    worker.start();
  }
}
