package io.cuboid.wide;

import io.cuboid.columnar.Snapshot;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.wide.flink.FlinkSql;
import io.cuboid.wide.flink.Sink;
import io.cuboid.wide.follow.StoredRows;
import io.cuboid.wide.tree.JoinTree;
import io.cuboid.wide.tree.RowDiff;
import io.cuboid.wide.tree.TreePlanner;
import io.cuboid.wide.work.Alarms;
import io.cuboid.wide.work.Progress;
import io.cuboid.wide.work.Status;
import io.cuboid.wide.work.WideTableContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What there is to tell about wide tables.
 *
 * @param local the status of a table that this process keeps, by its id
 */
public record WideTableReports(WideTableContext home, Function<String, Optional<Status>> local) {
  /**
   * One table's condition.
   *
   * @param lag in seconds; missing before the first load, and on Flink
   * @param lastErrorAt when that error last arose
   * @param position in the binlog, or the id of the job on Flink
   * @param target the table that a job on Flink fills
   */
  public record Summary(
      String name,
      String state,
      @Nullable Double lag,
      @Nullable String lastError,
      @Nullable Instant lastErrorAt,
      @Nullable String position,
      @Nullable String target) {}

  public List<Summary> summaries(Snapshot snapshot) {
    return Progress.names(snapshot).stream()
        .map(name -> summary(name, Progress.require(name, snapshot)))
        .toList();
  }

  private Summary summary(String name, Progress progress) {
    Optional<Status> live =
        local
            .apply(progress.id())
            .or(
                () ->
                    Status.in(home.folder().resolve(progress.id()))
                        .filter(status -> progress.started()));
    String state =
        !progress.failure().isEmpty()
            ? "failed"
            : live.map(Status::state)
                .orElse(
                    !progress.started() ? "stopped" : progress.onFlink() ? "unwatched" : "waiting");
    String error =
        Stream.concat(Stream.of(progress.failure()), live.stream().map(Status::error))
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse(null);
    Instant errorAt =
        error == null
            ? null
            : live.filter(status -> status.error().equals(error))
                .map(Status::errorAt)
                .or(() -> lastFailure(name))
                .map(Instant::ofEpochMilli)
                .orElse(null);
    if (progress.onFlink()) {
      Progress.Job job = progress.requireJob();
      return new Summary(
          name, state, null, error, errorAt, job.id().isEmpty() ? null : job.id(), job.target());
    }
    Progress.Contents contents = progress.contents();
    if (contents == null) {
      return new Summary(name, state, null, error, errorAt, null, null);
    }
    long asOf = Math.max(contents.asOf(), live.map(Status::asOf).orElse(0L));
    return new Summary(
        name,
        state,
        Math.max(0, System.currentTimeMillis() - asOf) / 1e3,
        error,
        errorAt,
        contents.position().toString(),
        null);
  }

  private Optional<Long> lastFailure(String name) {
    return alarms().stream()
        .filter(alarm -> alarm.table().equalsIgnoreCase(name) && alarm.kind().equals("error"))
        .map(Alarms.Alarm::at)
        .max(Long::compare);
  }

  public List<Alarms.Alarm> alarms() {
    return new Alarms(home.folder()).all();
  }

  /** The join tree, its steps and the Flink SQL, which is the stored one if there is one. */
  public List<String> explain(String name, Cancellation cancellation) {
    JoinTree tree = TreePlanner.plan(home.query(name, cancellation));
    Progress progress = Progress.require(name, home.store().snapshot());
    Progress.Job job = progress.job();
    List<String> lines = new ArrayList<>(tree.describe());
    if (job != null && !job.steps().isEmpty()) {
      lines.add("Publishing to " + job.gateway());
      job.steps().forEach((step, state) -> lines.add("  " + step + ": " + state));
    }
    lines.add("Flink SQL");
    try {
      List<String> sql =
          job != null
              ? job.sql()
              : new FlinkSql(
                      tree,
                      progress.id(),
                      tree.log().login(),
                      name,
                      home.runner(cancellation),
                      false)
                  .statements();
      sql.forEach(statement -> (statement + ";").lines().forEach(line -> lines.add("  " + line)));
    } catch (CuboidException e) {
      cancellation.check();
      lines.add("  " + e.getMessage());
    }
    return lines;
  }

  /** Of the stored rows or, for a table that was last started on Flink, of the job's. */
  public List<RowDiff.Difference> differences(String name, Cancellation cancellation) {
    JoinTree tree = TreePlanner.plan(home.query(name, cancellation));
    Snapshot snapshot = home.store().snapshot();
    Progress progress = Progress.require(name, snapshot);
    Plan kept =
        progress.onFlink()
            ? Sink.of(tree).keyed(tree, filled(progress.requireJob()))
            : StoredRows.keyed(tree, snapshot);
    return RowDiff.between(tree, kept, home.runner(cancellation));
  }

  private Table filled(Progress.Job job) {
    return home.source(job.source())
        .table(job.table())
        .orElseThrow(
            () -> SqlState.WRONG_STATE.error("Flink has not made " + job.target() + " yet"));
  }
}
