package io.cuboid.wide.flink;

import io.cuboid.spi.change.ChangeLog;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.Source;
import io.cuboid.wide.tree.JoinTree;
import io.cuboid.wide.tree.JoinTreePlanner;
import io.cuboid.wide.tree.PlanRunner;
import io.cuboid.wide.tree.WideTableOptions;
import io.cuboid.wide.work.WideTableContext;
import io.cuboid.wide.work.WideTableState;
import io.cuboid.wide.work.WideTableWorker;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Maintains a wide table on Flink: publishes its job, watches it, and ends it. */
public final class FlinkTask implements WideTableWorker.Task {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);
  private static final Pattern URL = Pattern.compile("https?://[^\\s@?#]+");

  /** Refuses what could never be published, and reaches no gateway. */
  public static WideTableState.Job plan(
      WideTableContext home,
      JoinTree tree,
      WideTableState progress,
      WideTableState.Job wanted,
      PlanRunner runner) {
    if (!URL.matcher(wanted.gateway()).matches()) {
      throw SqlState.BAD_ARGUMENT.error("The SQL Gateway needs a URL like 'http://host:8083'");
    }
    target(home, wanted).sinkTable(wanted.table(), progress.id()).exists();
    List<String> sql = sql(home, tree, progress.id(), wanted, runner, false);
    WideTableState.Job last = progress.job();
    return last != null && isSamePlace(last, wanted)
        ? last.at("", last.savepoint())
        : wanted.with(sql, Map.of());
  }

  public static boolean isSamePlace(WideTableState.Job one, WideTableState.Job other) {
    return one.gateway().equals(other.gateway()) && one.target().equals(other.target());
  }

  static ChangeLog target(WideTableContext home, WideTableState.Job job) {
    return home.source(job.source())
        .changeLog()
        .orElseThrow(
            () ->
                SqlState.NOT_SUPPORTED.error(
                    "Flink can only fill a table of MySQL or MariaDB, and '"
                        + job.source()
                        + "' is neither"));
  }

  static List<String> sql(
      WideTableContext home,
      JoinTree tree,
      String id,
      WideTableState.Job job,
      PlanRunner runner,
      boolean revealing) {
    return new FlinkSql(tree, id, target(home, job).login(), job.table(), runner, revealing)
        .statements();
  }

  @Override
  public void run(WideTableWorker worker) {
    WideTableState progress = worker.progress();
    try (SqlGateway gateway =
        new SqlGateway(progress.requireJob().gateway(), worker.cancellation)) {
      JoinTree tree = tree(worker);
      if (!JobPublisher.isComplete(progress.requireJob())) {
        publish(worker, tree, gateway);
        return;
      }
      long nextPoll = System.nanoTime();
      while (true) {
        look(worker, gateway);
        if (FlinkSql.holdsRows(tree) && System.nanoTime() - nextPoll >= 0) {
          nextPoll = System.nanoTime() + tree.options().poll().toNanos();
          if (hasNewRows(worker)) {
            publish(worker, tree(worker), gateway);
            return;
          }
        }
        worker.sleep(BETWEEN_LOOKS);
      }
    }
  }

  private static void publish(WideTableWorker worker, JoinTree tree, SqlGateway gateway) {
    worker.monitor().enter("publishing");
    new JobPublisher(worker, tree, gateway).run();
  }

  private static JoinTree tree(WideTableWorker worker) {
    return JoinTreePlanner.plan(worker.home.query(worker.name, worker.cancellation));
  }

  private static void look(WideTableWorker worker, SqlGateway gateway) {
    WideTableState progress = worker.progress();
    String job = progress.requireJob().id();
    String state = gateway.jobs(FlinkSql.jobName(progress.id())).getOrDefault(job, "gone");
    // The job may have ended because of a STOP in another process, which cancels this worker.
    worker.progress();
    if (SqlGateway.hasEnded(state) || state.equals("gone")) {
      throw SqlState.WRONG_STATE.error(
          "The job " + job + " is " + state + "; Flink's dashboard has the cause");
    } else if (state.equals("RUNNING")) {
      worker.recovered("running");
    } else {
      worker.monitor().enter("retrying");
      worker
          .monitor()
          .trouble(
              "retry", "The job " + job + " is " + state + "; Flink's dashboard has the cause");
    }
  }

  private static boolean hasNewRows(WideTableWorker worker) {
    try {
      WideTableState progress = worker.progress();
      List<String> now =
          sql(
              worker.home,
              tree(worker),
              progress.id(),
              progress.requireJob(),
              worker.home.runner(worker.cancellation),
              false);
      worker.monitor().resolved("poll");
      return !now.equals(progress.requireJob().sql());
    } catch (CuboidException e) {
      worker.cancellation.check();
      worker.monitor().trouble("poll", "A polled table keeps its last rows: " + e.getMessage());
      return false;
    }
  }

  /** Ends the job, with a savepoint if it runs. */
  public static WideTableState.Job stop(
      WideTableState progress, WideTableOptions options, Cancellation cancellation) {
    WideTableState.Job job = progress.requireJob();
    if (job.steps().isEmpty()) {
      return job;
    }
    try (SqlGateway gateway = new SqlGateway(job.gateway(), cancellation)) {
      String name = FlinkSql.jobName(progress.id());
      if (!"RUNNING".equals(gateway.jobs(name).get(job.id()))) {
        gateway.cancelAll(name);
        return job.at("", job.savepoint());
      }
      if (!options.savepoints().isEmpty()) {
        gateway.execute(
            FlinkSql.set("execution.checkpointing.savepoint-dir", options.savepoints()));
      }
      return job.at(
          "",
          gateway
              .execute("STOP JOB " + FlinkExpressions.text(job.id()) + " WITH SAVEPOINT")
              .get(0)
              .get(0));
    }
  }

  /** Cancels the job and drops the table that it filled. */
  public static void release(
      String id, WideTableState.Job job, Source target, Cancellation cancellation) {
    if (!job.steps().isEmpty()) {
      try (SqlGateway gateway = new SqlGateway(job.gateway(), cancellation)) {
        gateway.cancelAll(FlinkSql.jobName(id));
      }
      target.changeLog().ifPresent(log -> log.sinkTable(job.table(), id).drop());
    }
  }

  @Override
  public boolean isOnFlink() {
    return true;
  }

  @Override
  public String remedy(String table) {
    return "Publish it again with START WIDE TABLE " + table + " ON FLINK";
  }
}
