package io.cuboid.wide.follow;

import io.cuboid.columnar.StoredDefinition;
import io.cuboid.spi.change.WideQuery;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.wide.tree.JoinTree;
import io.cuboid.wide.tree.JoinTreePlanner;
import io.cuboid.wide.work.WideTableState;
import io.cuboid.wide.work.WideTableWorker;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.h2.mvstore.MVStoreException;

/**
 * Maintains a wide table in this process: builds it if it must, and then follows the change log.
 */
public final class InProcessTask implements WideTableWorker.Task {
  private boolean rebuild;

  /** Without {@code rebuild}, a snapshot is taken only if the state on disk is of no use. */
  public InProcessTask(boolean rebuild) {
    this.rebuild = rebuild;
  }

  @Override
  public void run(WideTableWorker worker) {
    WideTableState.Contents contents = rebuild ? null : worker.progress().contents();
    if (contents != null) {
      worker.monitor().currentAsOf(contents.asOf());
    }
    List<StoredDefinition> setup = worker.home.setup();
    WideQuery query = worker.home.query(worker.name, worker.cancellation);
    try {
      if (contents != null) {
        JoinTree tree = JoinTreePlanner.plan(query);
        requireUnchanged(tree, contents);
        StoredRows.require(tree, worker.home.store().snapshot());
        Optional<StateFile> kept = StateFile.open(worker.folder(), contents);
        if (kept.isPresent()) {
          try (StateFile file = kept.get()) {
            new ChangeLogFollower(worker, setup, tree, file).follow(contents);
            return;
          }
        }
      }
      worker.monitor().enter("loading");
      JoinTree tree = JoinTreePlanner.check(query, worker.home.runner(worker.cancellation));
      try (StateFile file = StateFile.create(worker.folder())) {
        ChangeLogFollower follower = new ChangeLogFollower(worker, setup, tree, file);
        WideTableState.Contents built = follower.build();
        rebuild = false;
        follower.follow(built);
      }
    } catch (MVStoreException | CuboidException e) {
      // The engine wraps what is thrown while it reads the dirty rows.
      if (!((e instanceof CuboidException ? e.getCause() : e) instanceof MVStoreException damage)) {
        throw e;
      }
      StateFile.delete(worker.folder());
      throw SqlState.IO_ERROR.error(
          "Its state in " + worker.folder() + " cannot be used: " + damage.getMessage(), e);
    }
  }

  static void requireUnchanged(JoinTree tree, WideTableState.Contents contents) {
    Map<String, String> now = tree.assumptions();
    for (String subject :
        new TreeSet<>(
            Stream.concat(now.keySet().stream(), contents.assumptions().keySet().stream())
                .toList())) {
      String then = contents.assumptions().getOrDefault(subject, "not there");
      if (!then.equals(now.get(subject))) {
        throw SqlState.WRONG_STATE.error(
            "%s was %s, and is now %s".formatted(subject, then, now.getOrDefault(subject, "gone")));
      }
    }
  }

  @Override
  public boolean isOnFlink() {
    return false;
  }

  @Override
  public String remedy(String table) {
    return "Its last good rows stay; rebuild it with REFRESH WIDE TABLE " + table + " FULL";
  }
}
