package io.cuboid.wide.work;

import io.cuboid.columnar.FileModes;
import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Transaction;
import io.cuboid.columnar.WriteLock;
import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.wide.tree.WideTableOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/**
 * The thread that maintains one wide table, under a lock that no other process has. It tries again
 * after a transient error, and ends once the table is neither started nor waited for.
 */
public final class WideTableWorker {
  /**
   * The SQLState classes of transient errors: a lost source, a refused login, a lack of room, or a
   * failing disk.
   */
  private static final Pattern MAY_PASS = Pattern.compile("(08|28|53|58).*");

  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

  /** A way to maintain a table: in this process, or on Flink. */
  public interface Task {
    /** It is called again when it returns, and after a transient error. */
    void run(WideTableWorker worker);

    boolean isOnFlink();

    /** What to do about an error that has halted it. */
    String remedy(String table);
  }

  public final String name;
  public final WideTableContext home;
  public final Cancellation cancellation = new Cancellation();
  private final WideTableState initial;
  private final WriteLock lock;
  private final Task task;
  private final StatusMonitor monitor;
  private final Thread thread = daemon(this::work);
  private final List<CompletableFuture<Void>> requests = new ArrayList<>();
  private Duration pause = FIRST_PAUSE;
  private boolean ended;

  private WideTableWorker(
      String name, WideTableContext home, WideTableState initial, WriteLock lock, Task task) {
    this.name = name;
    this.home = home;
    this.initial = initial;
    this.lock = lock;
    this.task = task;
    monitor =
        new StatusMonitor(
            name,
            folder(),
            WideTableOptions.of(home.options(name), problem -> {}),
            new AlarmLog(home.folder()),
            cancellation);
  }

  /** A worker that has yet to {@link #start}, or empty if another one holds the table's lock. */
  public static Optional<WideTableWorker> claim(
      String name, WideTableContext home, WideTableState progress, Task task) {
    Path folder = home.folder().resolve(progress.id());
    try {
      Optional<WriteLock> lock = WriteLock.acquireIfFree(FileModes.createDirectories(folder));
      try {
        return lock.map(held -> new WideTableWorker(name, home, progress, held, task));
      } catch (RuntimeException e) {
        lock.orElseThrow().close();
        throw e;
      }
    } catch (IOException e) {
      throw StoreFormat.failure("lock", folder, e);
    }
  }

  static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "cuboid-wide-table");
    thread.setDaemon(true);
    return thread;
  }

  public void start() {
    thread.start();
  }

  public Path folder() {
    return home.folder().resolve(initial.id());
  }

  public StatusMonitor monitor() {
    return monitor;
  }

  /**
   * Asks for {@code caughtUp} to be completed once the table is current. Returns false if the
   * worker has ended.
   */
  public synchronized boolean request(CompletableFuture<Void> caughtUp) {
    return !ended && requests.add(caughtUp);
  }

  public synchronized boolean isAtWork() {
    return !ended;
  }

  public boolean isPublishing() {
    return task.isOnFlink()
        && isAtWork()
        && Set.of("starting", "publishing").contains(monitor.status().state());
  }

  /** The refresh requests that are still pending. */
  public synchronized List<CompletableFuture<Void>> requests() {
    requests.removeIf(CompletableFuture::isDone);
    return List.copyOf(requests);
  }

  /** Whether the worker should go on. If not, it takes no more requests. */
  public boolean isWanted() {
    return wantedIn(home.store().snapshot()).isPresent();
  }

  /** The table's state as it is stored now. This cancels a worker that is no longer wanted. */
  public WideTableState progress() {
    return progressIn(home.store().snapshot());
  }

  /**
   * Commits a change with the table state that it returns, unless the worker is no longer wanted.
   */
  public void commit(BiFunction<Transaction, WideTableState, WideTableState> change) {
    home.write(
        cancellation,
        transaction ->
            change.apply(transaction, progressIn(transaction.base())).save(name, transaction));
  }

  /** Says that the task works again. */
  public void recovered(String state) {
    pause = FIRST_PAUSE;
    monitor.enter(state);
    monitor.resolved("retry");
  }

  public void sleep(Duration length) {
    sleep(length, cancellation);
  }

  public static void sleep(Duration length, Cancellation cancellation) {
    CountDownLatch woken = new CountDownLatch(1);
    try (Cancellation.Registration unused = cancellation.whenCancelled(woken::countDown)) {
      if (woken.await(length.toNanos(), TimeUnit.NANOSECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error("The thread was interrupted", e);
    }
  }

  /** Returns once the thread has ended and the lock is free. */
  public void stop() {
    cancellation.cancel("The wide table '" + name + "' was stopped");
    try {
      if (thread.getState() == Thread.State.NEW) {
        end();
      }
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private WideTableState progressIn(Snapshot snapshot) {
    Optional<WideTableState> progress = wantedIn(snapshot);
    if (progress.isEmpty()) {
      cancellation.cancel("The wide table '" + name + "' was stopped");
    }
    cancellation.check();
    return progress.orElseThrow();
  }

  private synchronized Optional<WideTableState> wantedIn(Snapshot snapshot) {
    Optional<WideTableState> progress =
        WideTableState.of(name, snapshot)
            .filter(
                now ->
                    now.id().equals(initial.id())
                        && (now.started()
                            ? now.onFlink() == task.isOnFlink()
                            : !requests().isEmpty()));
    ended |= progress.isEmpty();
    return progress.filter(now -> !ended);
  }

  private void work() {
    try {
      monitor.start();
      while (!cancellation.isCancelled()) {
        attempt();
      }
    } catch (CuboidException stopped) {
      // Only a cancel, or a store that cannot be read, ends the handling of an error.
    } finally {
      end();
    }
  }

  private void attempt() {
    try {
      cancellation.during(
          () -> {
            task.run(this);
            return true;
          });
    } catch (CuboidException e) {
      handle(e);
    } catch (OutOfMemoryError e) {
      handle(SqlState.OUT_OF_MEMORY.error("The heap is full", e));
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      handle(SqlState.INTERNAL_ERROR.error("Internal error: " + e, e));
    }
  }

  private void handle(CuboidException error) {
    cancellation.check();
    if (MAY_PASS.matcher(error.state().code()).matches()) {
      requests().forEach(request -> request.completeExceptionally(error));
      progress();
      monitor.enter("retrying");
      monitor.trouble("retry", error.getMessage() + ". It is tried again");
      sleep(pause);
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      return;
    }
    String message =
        error.getMessage()
            + (error.getMessage().contains("\n") ? "\n" : ". ")
            + task.remedy(
                name.matches("[A-Za-z_]\\w*") ? name : '"' + name.replace("\"", "\"\"") + '"');

    try {
      monitor.trouble("error", message);
      commit((transaction, progress) -> progress.failing(message));
    } finally {
      synchronized (this) {
        ended = true;
      }
      requests()
          .forEach(request -> request.completeExceptionally(error.state().error(message, error)));
      cancellation.cancel(message);
    }
  }

  private void end() {
    synchronized (this) {
      ended = true;
    }
    try (lock) {
      monitor.close();
    } catch (IOException e) {
      // The status goes stale, and the lock goes with its channel.
    }
    requests()
        .forEach(
            request ->
                request.completeExceptionally(
                    SqlState.CANCELLED.error("The wide table '" + name + "' was stopped")));
  }
}
