package io.cuboid.wide.follow;

import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.Transaction;
import io.cuboid.spi.change.ChangeEvent;
import io.cuboid.spi.change.ChangeLog;
import io.cuboid.spi.change.LogPosition;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.wide.tree.JoinTree;
import io.cuboid.wide.tree.JoinTreePlanner;
import io.cuboid.wide.tree.PlanRunner;
import io.cuboid.wide.work.WideTableState;
import io.cuboid.wide.work.WideTableWorker;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies a source's change log to a wide table, over one unbroken connection. It commits whole
 * source transactions, together with their log position.
 */
final class ChangeLogFollower {
  /** The longest that changes are batched into one commit while more keep coming. */
  private static final Duration LONGEST_BATCH = Duration.ofMillis(200);

  private static final Duration END_OF_BURST = Duration.ofMillis(2);
  private static final Duration IDLE = Duration.ofMillis(50);
  private static final Duration BETWEEN_SAVES = Duration.ofSeconds(10);

  private final WideTableWorker worker;
  private final List<StoredDefinition> setup;
  private final JoinTree tree;
  private final StateFile file;
  private final PlanRunner runner;
  private final JoinState joins;
  private final StoredRows stored;
  private final TablePoller polling;

  /** For each followed scan, its node's position in the join tree. */
  private final int[] followed;

  /** The pending refresh requests, each with the log position that completes it. */
  private final IdentityHashMap<CompletableFuture<Void>, LogPosition> awaited =
      new IdentityHashMap<>();

  private boolean inTransaction;
  private boolean changedByPoll;
  private long nextPoll = System.nanoTime();
  private long nextSave = System.nanoTime() + BETWEEN_SAVES.toNanos();

  /**
   * {@code setup} holds the definitions of sources and settings under which the tree was planned.
   */
  ChangeLogFollower(
      WideTableWorker worker, List<StoredDefinition> setup, JoinTree tree, StateFile file) {
    this.worker = worker;
    this.setup = setup;
    this.tree = tree;
    this.file = file;
    runner = worker.home.runner(worker.cancellation);
    joins = new JoinState(tree, file);
    stored = new StoredRows(tree, file, joins);
    polling = new TablePoller(file, joins);
    followed =
        IntStream.range(0, tree.nodes().size())
            .filter(node -> tree.nodes().get(node).followed())
            .toArray();
  }

  /** Replaces the table by a snapshot of its sources. */
  WideTableState.Contents build() {
    long asOf = System.currentTimeMillis();
    poll(tree);
    LogPosition position =
        tree.log()
            .snapshot(
                tree.followedScans(),
                (scan, batch) -> {
                  PlanRunner.forEachRow(batch, row -> joins.change(followed[scan], null, row));
                  joins.endTransaction();
                  // Another process may have stopped or dropped it.
                  worker.progress();
                },
                worker.cancellation);
    WideTableState.Contents contents =
        new WideTableState.Contents(
            UUID.randomUUID().toString(), tree.assumptions(), position, asOf);
    commit(contents, transaction -> StoredRows.create(tree, transaction));
    file.save();
    return contents;
  }

  /** Goes on from the stored rows, until an error or until a source is defined anew. */
  void follow(WideTableState.Contents start) {
    try (ChangeLog.Reader log = tree.log().read(tree.followedScans(), file.position())) {
      replay(log, start);
      WideTableState.Contents contents = start;
      while (!isOutdated()) {
        contents = advance(log, contents);
      }
      file.save();
    } catch (CuboidException e) {
      if (file.hasCheckpoint()) {
        file.save();
      }
      throw e;
    }
  }

  private boolean isOutdated() {
    return !setup.equals(worker.home.setup());
  }

  /**
   * Replays the log into the join state, up to the rows that were committed after that state was
   * last saved.
   */
  private void replay(ChangeLog.Reader log, WideTableState.Contents contents) {
    for (LogPosition at = file.position(); !at.reaches(contents.position()); ) {
      worker.cancellation.check();
      if (take(log.next(IDLE)) instanceof ChangeEvent.TransactionBoundary boundary) {
        at = boundary.position();
      }
    }
    joins.dirtyIds().forEachRemaining(joins::join);
    joins.clearDirty();
    file.checkpoint(contents);
  }

  /** Applies one batch of transactions. */
  private WideTableState.Contents advance(ChangeLog.Reader log, WideTableState.Contents contents) {
    ChangeEvent.TransactionBoundary reached = null;

    long deadline = System.nanoTime() + LONGEST_BATCH.toNanos();
    try {
      while (true) {
        worker.cancellation.check();
        ChangeEvent change = take(log.next(reached == null || inTransaction ? IDLE : END_OF_BURST));
        if (change instanceof ChangeEvent.TransactionBoundary boundary) {
          reached = boundary;
        }

        if (!inTransaction
            && (change == null
                || System.nanoTime() - deadline > 0
                || (file.shouldSave() && reached != null))) {
          break;
        }
      }
    } catch (CuboidException e) {
      // The transactions that were complete before the error are still committed.
      if (reached != null && !inTransaction && e.state() == SqlState.WRONG_STATE) {
        store(contents, reached, false);
      }
      throw e;
    }
    worker.progress();
    return reached == null ? contents : settle(contents, reached);
  }

  private @Nullable ChangeEvent take(@Nullable ChangeEvent change) {
    if (change instanceof ChangeEvent.Row row) {
      inTransaction = true;
      joins.change(followed[row.scan()], row.before(), row.after());
    } else if (change != null) {
      joins.endTransaction();
      inTransaction = false;
    }
    return change;
  }

  private WideTableState.Contents settle(
      WideTableState.Contents before, ChangeEvent.TransactionBoundary reached) {
    List<CompletableFuture<Void>> asking =
        worker.requests().stream().filter(request -> !awaited.containsKey(request)).toList();
    // A refresh that was requested after a source was replaced waits for the next follower.
    if (!asking.isEmpty() && isOutdated()) {
      return store(before, reached, false);
    }
    asking.forEach(request -> awaited.put(request, tree.log().end()));
    boolean polled =
        (!asking.isEmpty() || System.nanoTime() - nextPoll >= 0) && pollAfresh(before, asking);
    WideTableState.Contents contents = store(before, reached, polled);
    worker.monitor().currentAsOf(Math.max(contents.asOf(), reached.asOf().toEpochMilli()));
    worker.recovered("running");
    List<CompletableFuture<Void>> done =
        awaited.keySet().stream()
            .filter(
                request ->
                    request.isDone()
                        || reached.position().reaches(Objects.requireNonNull(awaited.get(request))))
            .toList();
    if (polled || !done.isEmpty() || file.shouldSave() || System.nanoTime() - nextSave > 0) {
      file.save();
      nextSave = System.nanoTime() + BETWEEN_SAVES.toNanos();
    }
    done.forEach(awaited::remove);
    done.forEach(request -> request.complete(null));
    return contents;
  }

  /**
   * Commits the batch. A new binlog file is worth a commit even without changes, since the server
   * may purge the one before.
   */
  private WideTableState.Contents store(
      WideTableState.Contents before, ChangeEvent.TransactionBoundary reached, boolean polled) {
    LogPosition position = reached.position();
    boolean newFile =
        position.fileCreated() != 0
            && (position.fileCreated() != before.position().fileCreated()
                || !position.file().equals(before.position().file()));
    if (file.hasCheckpoint() && !newFile) {
      return before;
    }
    WideTableState.Contents contents =
        new WideTableState.Contents(
            polled ? UUID.randomUUID().toString() : before.generation(),
            before.assumptions(),
            position,
            Math.max(before.asOf(), reached.asOf().toEpochMilli()));
    commit(contents, transaction -> stored.delete(transaction, runner));
    if (newFile) {
      file.save();
    }
    return contents;
  }

  private void commit(WideTableState.Contents contents, Consumer<Transaction> makeRoom) {
    file.clearCheckpoint();
    worker.commit(
        (transaction, progress) -> {
          makeRoom.accept(transaction);
          stored.append(
              transaction,
              runner,
              LocalDateTime.now(worker.home.zone()).truncatedTo(ChronoUnit.MICROS));
          return progress.with(contents);
        });
    joins.clearDirty();
    file.checkpoint(contents);
    stored.locate(worker.home.store().snapshot(), runner);
  }

  /**
   * Polls the tables without a log. A file that is being written, or a source that is down, holds
   * up nothing else.
   */
  private boolean pollAfresh(
      WideTableState.Contents contents, List<CompletableFuture<Void>> asking) {
    if (followed.length == tree.nodes().size()) {
      return false;
    }
    changedByPoll = false;
    try {
      JoinTree now = JoinTreePlanner.plan(worker.home.query(worker.name, worker.cancellation));
      InProcessTask.requireUnchanged(now, contents);
      poll(now);
      worker.monitor().resolved("poll");
    } catch (CuboidException e) {
      worker.cancellation.check();
      if (e.state() == SqlState.WRONG_STATE) {
        throw e;
      }
      nextPoll = System.nanoTime() + tree.options().poll().toNanos();
      worker.monitor().trouble("poll", "A polled table keeps its last rows: " + e.getMessage());
      asking.forEach(request -> request.completeExceptionally(e));
    }
    return changedByPoll;
  }

  private void poll(JoinTree current) {
    for (int number = 0; number < current.nodes().size(); number++) {
      if (!current.nodes().get(number).followed()) {
        changedByPoll |= polling.poll(current.nodes().get(number), number, runner);
      }
    }
    nextPoll = System.nanoTime() + tree.options().poll().toNanos();
  }
}
