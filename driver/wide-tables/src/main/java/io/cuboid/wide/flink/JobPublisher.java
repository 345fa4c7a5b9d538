package io.cuboid.wide.flink;

import io.cuboid.spi.change.SinkTable;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.wide.tree.JoinTree;
import io.cuboid.wide.tree.PlanRunner;
import io.cuboid.wide.work.WideTableState;
import io.cuboid.wide.work.WideTableWorker;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The steps that put a job on Flink. The state of each is stored, and a failure undoes them. */
final class JobPublisher {
  private static final String CHECK = "check the SQL";
  private static final String PREPARE = "prepare the target";
  private static final String SUBMIT = "submit the job";
  private static final String CONFIRM = "see it run";

  /**
   * How many polls in a row must see the job RUNNING. One that cannot reach its source is so for a
   * moment between its restarts.
   */
  private static final int STEADY_POLLS = 10;

  private static final Duration BETWEEN_POLLS = Duration.ofMillis(300);

  private final WideTableWorker worker;
  private final JoinTree tree;
  private final SqlGateway gateway;
  private final String id;
  private final SinkTable sinkTable;
  private final Map<String, String> steps = new LinkedHashMap<>();
  private WideTableState.Job job;

  JobPublisher(WideTableWorker worker, JoinTree tree, SqlGateway gateway) {
    this.worker = worker;
    this.tree = tree;
    this.gateway = gateway;
    WideTableState progress = worker.progress();
    id = progress.id();
    job = progress.requireJob();
    sinkTable = FlinkTask.target(worker.home, job).sinkTable(job.table(), id);
    Stream.of(CHECK, PREPARE, SUBMIT, CONFIRM).forEach(step -> steps.put(step, "waiting"));
  }

  /** Goes on from the savepoint if the SQL is the same, and otherwise fills the target anew. */
  void run() {
    PlanRunner runner = worker.home.runner(worker.cancellation);
    List<String> shown = FlinkTask.sql(worker.home, tree, id, job, runner, false);
    List<String> sql = FlinkTask.sql(worker.home, tree, id, job, runner, true);
    String insert = sql.get(sql.size() - 1);
    boolean resumes = !job.savepoint().isEmpty() && shown.equals(job.sql()) && sinkTable.exists();
    job = job.at("", resumes ? job.savepoint() : "").with(shown, steps);
    try {
      step(
          CHECK,
          () -> {
            sql.subList(0, sql.size() - 1).forEach(gateway::execute);
            gateway.execute("EXPLAIN " + insert);
          });
      step(PREPARE, () -> prepare(resumes));
      step(SUBMIT, () -> job = job.at(gateway.execute(insert).get(0).get(0), job.savepoint()));
      step(CONFIRM, this::confirm);
    } catch (CuboidException e) {
      worker.cancellation.check();
      undo(resumes);
      throw e;
    }
  }

  private void prepare(boolean resumes) {
    gateway.cancelAll(FlinkSql.jobName(id));
    if (resumes) {
      gateway.execute(FlinkSql.set("execution.state-recovery.path", job.savepoint()));
    } else {
      sinkTable.exists();
      SinkSchema sink = SinkSchema.of(tree);
      sinkTable.create(sink.columns(), sink.key(), JoinTree.CHANGED_AT);
    }
  }

  private void confirm() {
    for (int steady = 0; steady < STEADY_POLLS; ) {
      worker.sleep(BETWEEN_POLLS);
      String state = gateway.jobs(FlinkSql.jobName(id)).getOrDefault(job.id(), "gone");
      if (SqlGateway.hasEnded(state) || state.equals("gone") || state.equals("RESTARTING")) {
        throw SqlState.WRONG_STATE.error(
            "The job "
                + job.id()
                + " was "
                + state
                + " as soon as it began; Flink's dashboard has the cause");
      }
      steady = state.equals("RUNNING") ? steady + 1 : 0;
    }
    job = job.at(job.id(), "");
  }

  private void step(String step, Runnable work) {
    record(step, "running");
    work.run();
    record(step, "done");
  }

  /** A savepoint that has not been used stays, and so does the table that goes with it. */
  private void undo(boolean resumes) {
    boolean prepared = !"waiting".equals(steps.get(PREPARE));
    steps.replaceAll((step, state) -> state.equals("running") ? "failed" : state);
    try {
      if (prepared) {
        gateway.cancelAll(FlinkSql.jobName(id));
        if (!resumes) {
          sinkTable.drop();
        }
        steps.replaceAll(
            (step, state) -> state.equals("done") && !step.equals(CHECK) ? "undone" : state);
      }
    } catch (CuboidException unreachable) {
      // The next try, a STOP or a DROP finds the job by its name.
    }
    job = job.at("", job.savepoint());
    save();
  }

  private void record(String step, String state) {
    steps.put(step, state);
    save();
  }

  private void save() {
    worker.commit((transaction, progress) -> progress.with(job));
  }

  static boolean isComplete(WideTableState.Job job) {
    return !job.id().isEmpty() && "done".equals(job.steps().get(CONFIRM));
  }
}
