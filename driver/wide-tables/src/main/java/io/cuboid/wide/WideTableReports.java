package io.cuboid.wide;

import io.cuboid.columnar.Snapshot;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.wide.flink.FlinkSql;
import io.cuboid.wide.flink.SinkSchema;
import io.cuboid.wide.follow.StoredRows;
import io.cuboid.wide.tree.JoinTree;
import io.cuboid.wide.tree.JoinTreePlanner;
import io.cuboid.wide.tree.RowDiff;
import io.cuboid.wide.work.AlarmLog;
import io.cuboid.wide.work.WideTableContext;
import io.cuboid.wide.work.WideTableState;
import io.cuboid.wide.work.WorkerStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The status, alarms, plans and verification of wide tables.
 *
 * @param local the status of a table that this process maintains, by its id
 */
public record WideTableReports(
    WideTableContext home, Function<String, Optional<WorkerStatus>> local) {
  /**
   * One table's status.
   *
   * @param lag in seconds; null before the first load, and on Flink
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
    return WideTableState.names(snapshot).stream()
        .map(name -> summary(name, WideTableState.require(name, snapshot)))
        .toList();
  }

  private Summary summary(String name, WideTableState progress) {
    Optional<WorkerStatus> live =
        local
            .apply(progress.id())
            .or(
                () ->
                    WorkerStatus.in(home.folder().resolve(progress.id()))
                        .filter(status -> progress.started()));
    String state =
        !progress.failure().isEmpty()
            ? "failed"
            : live.map(WorkerStatus::state)
                .orElse(
                    !progress.started() ? "stopped" : progress.onFlink() ? "unwatched" : "waiting");
    String error =
        Stream.concat(Stream.of(progress.failure()), live.stream().map(WorkerStatus::error))
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse(null);
    Instant errorAt =
        error == null
            ? null
            : live.filter(status -> status.error().equals(error))
                .map(WorkerStatus::errorAt)
                .or(() -> lastFailure(name))
                .map(Instant::ofEpochMilli)
                .orElse(null);
    if (progress.onFlink()) {
      WideTableState.Job job = progress.requireJob();
      return new Summary(
          name, state, null, error, errorAt, job.id().isEmpty() ? null : job.id(), job.target());
    }
    WideTableState.Contents contents = progress.contents();
    if (contents == null) {
      return new Summary(name, state, null, error, errorAt, null, null);
    }
    long asOf = Math.max(contents.asOf(), live.map(WorkerStatus::asOf).orElse(0L));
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
        .map(AlarmLog.Alarm::at)
        .max(Long::compare);
  }

  public List<AlarmLog.Alarm> alarms() {
    return new AlarmLog(home.folder()).all();
  }

  /** The join tree, its steps and the Flink SQL, which is the stored one if there is one. */
  public List<String> explain(String name, Cancellation cancellation) {
    JoinTree tree = JoinTreePlanner.plan(home.query(name, cancellation));
    WideTableState progress = WideTableState.require(name, home.store().snapshot());
    WideTableState.Job job = progress.job();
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

  /**
   * How the sources differ from the stored rows or, for a table that was last started on Flink,
   * from the job's.
   */
  public List<RowDiff.Difference> differences(String name, Cancellation cancellation) {
    JoinTree tree = JoinTreePlanner.plan(home.query(name, cancellation));
    Snapshot snapshot = home.store().snapshot();
    WideTableState progress = WideTableState.require(name, snapshot);
    Plan kept =
        progress.onFlink()
            ? SinkSchema.of(tree).keyed(tree, filled(progress.requireJob()))
            : StoredRows.keyed(tree, snapshot);
    return RowDiff.between(tree, kept, home.runner(cancellation));
  }

  private Table filled(WideTableState.Job job) {
    return home.source(job.source())
        .table(job.table())
        .orElseThrow(
            () -> SqlState.WRONG_STATE.error("Flink has not made " + job.target() + " yet"));
  }
}
