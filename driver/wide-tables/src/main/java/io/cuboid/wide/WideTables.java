package io.cuboid.wide;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Transaction;
import io.cuboid.spi.change.WideQuery;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.Source;
import io.cuboid.wide.flink.FlinkTask;
import io.cuboid.wide.follow.InProcessTask;
import io.cuboid.wide.follow.StoredRows;
import io.cuboid.wide.tree.JoinTreePlanner;
import io.cuboid.wide.tree.PlanRunner;
import io.cuboid.wide.tree.WideTableOptions;
import io.cuboid.wide.work.WideTableContext;
import io.cuboid.wide.work.WideTableState;
import io.cuboid.wide.work.WideTableWorker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A database's wide tables: starts and stops them in this process. Safe for any number of threads.
 */
public final class WideTables implements AutoCloseable {
  private final WideTableContext home;
  private final WorkerRegistry workers;

  public WideTables(WideTableContext home) {
    this.home = home;
    workers = new WorkerRegistry(home);
  }

  public WideTableReports reports() {
    return new WideTableReports(
        home, id -> workers.atWork(id).map(worker -> worker.monitor().status()));
  }

  /** Checks a definition, and makes its table without rows. */
  public static void create(WideQuery query, PlanRunner runner, Transaction transaction) {
    StoredRows.create(JoinTreePlanner.check(query, runner), transaction);
    WideTableState.fresh().save(query.name(), transaction);
  }

  public static void drop(String name, Transaction transaction) {
    transaction.dropTable(name);
    transaction.undefine(WideTableState.KIND, name);
  }

  public synchronized void start(String name, Cancellation cancellation) {
    WideTableState progress = inProcess(name);
    if (!progress.started()
        || !progress.failure().isEmpty()
        || workers.atWork(progress.id()).isEmpty()) {
      workers.launch(
          name,
          progress,
          new InProcessTask(false),
          cancellation,
          worker -> update(name, cancellation, now -> now.starting(false)));
    }
  }

  public synchronized void startOnFlink(
      String name, String gateway, String source, String table, Cancellation cancellation) {
    WideTableState progress = progress(name);
    WideTableState.Job wanted =
        new WideTableState.Job(
            gateway.replaceFirst("/$", ""), source, table, List.of(), Map.of(), "", "");
    WideTableState.Job last = progress.job();
    if (progress.started() && progress.failure().isEmpty()) {
      if (!progress.onFlink() || !FlinkTask.isSamePlace(progress.requireJob(), wanted)) {
        throw SqlState.WRONG_STATE.error(
            "The wide table '" + name + "' is started elsewhere; STOP it first");
      }
      workers.resume(name, progress);
      return;
    }
    PlanRunner runner = home.runner(cancellation);
    WideTableState.Job job =
        FlinkTask.plan(
            home,
            JoinTreePlanner.check(home.query(name, cancellation), runner),
            progress,
            wanted,
            runner);
    if (last != null && !last.target().equals(job.target())) {
      FlinkTask.release(progress.id(), last, home.source(last.source()), cancellation);
    }
    workers.launch(
        name,
        progress,
        new FlinkTask(),
        cancellation,
        worker -> update(name, cancellation, now -> now.with(job).starting(true)));
  }

  /** Once it returns, no process commits another change. */
  public synchronized void stop(String name, Cancellation cancellation) {
    WideTableState before = progress(name);
    update(name, cancellation, WideTableState::stopped);
    workers.halt(before.id());
    if (before.started() && before.onFlink()) {
      try {
        WideTableState.Job job =
            FlinkTask.stop(
                progress(name),
                WideTableOptions.of(home.options(name), problem -> {}),
                cancellation);
        update(name, new Cancellation(), now -> now.with(job));
      } catch (CuboidException e) {
        update(name, new Cancellation(), now -> now.starting(true).failing(before.failure()));
        workers.resume(name, progress(name));
        throw e.state().error("The job may still run. " + e.getMessage(), e);
      }
    }
  }

  /** Returns once the table holds all that its sources held at the call. */
  public void refresh(String name, boolean full, Cancellation cancellation) {
    CompletableFuture<Void> caughtUp = new CompletableFuture<>();
    WideTableWorker worker = request(name, full, caughtUp, cancellation);
    try (Cancellation.Registration unused =
        cancellation.whenCancelled(() -> caughtUp.cancel(false))) {
      caughtUp.join();
    } catch (CancellationException | CompletionException e) {
      cancellation.check();
      CuboidException cause = (CuboidException) Objects.requireNonNull(e.getCause());
      throw cause.state().error(cause.getMessage(), cause);
    } finally {
      if (!worker.isWanted()) {
        worker.stop();
      }
    }
  }

  /**
   * Rebuilds a table where it runs: in this process, or on Flink, which the caller does not wait
   * for.
   */
  public void repair(String name, Cancellation cancellation) {
    WideTableState progress = progress(name);
    if (!progress.onFlink()) {
      refresh(name, true, cancellation);
      return;
    }
    synchronized (this) {
      workers.launch(
          name,
          progress,
          new FlinkTask(),
          cancellation,
          worker ->
              update(
                  name, cancellation, now -> now.with(now.requireJob().at("", "")).starting(true)));
    }
  }

  private synchronized WideTableWorker request(
      String name, boolean full, CompletableFuture<Void> caughtUp, Cancellation cancellation) {
    WideTableState progress = inProcess(name);
    Optional<WideTableWorker> running = workers.atWork(progress.id());
    if (!full && running.isPresent() && running.get().request(caughtUp)) {
      return running.get();
    }
    return workers.launch(
        name,
        progress,
        new InProcessTask(full),
        cancellation,
        worker -> {
          worker.request(caughtUp);
          if (!progress.failure().isEmpty()) {
            update(name, cancellation, now -> now.failing(""));
          }
        });
  }

  /**
   * Starts a worker for each table that is started, has not failed, and that no process maintains.
   */
  public synchronized void resumeAll() {
    Snapshot snapshot = home.store().snapshot();
    WideTableState.names(snapshot)
        .forEach(name -> workers.resume(name, WideTableState.of(name, snapshot).orElseThrow()));
  }

  /**
   * Frees the state and the jobs of the tables that a commit has dropped or replaced.
   *
   * @param sources as they were before it
   * @return warnings
   */
  public List<String> release(
      Snapshot before, Function<String, Source> sources, Cancellation cancellation) {
    List<String> warnings = new ArrayList<>();
    for (String name : WideTableState.names(before)) {
      WideTableState was = WideTableState.of(name, before).orElseThrow();
      if (WideTableState.of(name, home.store().snapshot())
          .filter(now -> now.id().equals(was.id()))
          .isEmpty()) {
        try {
          workers.forget(was.id());
          WideTableState.Job job = was.job();
          if (job != null) {
            FlinkTask.release(was.id(), job, sources.apply(job.source()), cancellation);
          }
        } catch (CuboidException e) {
          warnings.add(
              "The wide table '%s' is gone, but its files, or its job cuboid-%s and that job's table, may be left: %s"
                  .formatted(name, was.id(), e.getMessage()));
        }
      }
    }
    return warnings;
  }

  @Override
  public synchronized void close() {
    workers.close();
  }

  private WideTableState inProcess(String name) {
    WideTableState progress = progress(name);
    if (progress.started() && progress.onFlink()) {
      throw SqlState.WRONG_STATE.error(
          "The wide table '" + name + "' runs on Flink; STOP it first");
    }
    return progress;
  }

  private WideTableState progress(String name) {
    return WideTableState.require(name, home.store().snapshot());
  }

  private void update(
      String name, Cancellation cancellation, UnaryOperator<WideTableState> change) {
    home.write(
        cancellation,
        transaction ->
            change.apply(WideTableState.require(name, transaction.base())).save(name, transaction));
  }
}
