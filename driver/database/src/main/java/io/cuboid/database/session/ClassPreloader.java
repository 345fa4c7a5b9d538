package io.cuboid.database.session;

import io.cuboid.engine.Engine;
import io.cuboid.engine.ExecutionOptions;
import io.cuboid.engine.RunningQuery;
import io.cuboid.planner.algebra.ConstantFolder;
import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.optimizer.Optimizer;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Most of the time to a JVM's first answer goes into loading classes, so its first connection loads
 * them on two threads. One parses and binds a sample query, while the caller reads the store and
 * runs a sample plan. No connection goes on before both have ended: two threads that initialize
 * Calcite's classes at once can deadlock.
 */
final class ClassPreloader {
  private static final String QUERY =
      "SELECT k, SUM(v) FROM (SELECT 'a' AS k, 1 AS v) WHERE v > 0 GROUP BY k ORDER BY k";

  private static boolean done;

  private ClassPreloader() {}

  static synchronized void once(SharedDatabase database, Settings settings) {
    if (done) {
      return;
    }
    done = true;
    CompletableFuture<Engine> engine = new CompletableFuture<>();
    CompletableFuture<Void> planned =
        CompletableFuture.runAsync(
            () -> bind(Query.parse(QUERY), engine.join()),
            task -> {
              Thread thread = new Thread(task, "cuboid-preloading");
              thread.setDaemon(true);
              thread.start();
            });
    // Whatever fails here fails again where it is needed, and is reported there.
    engine
        .completeAsync(() -> database.engine(settings), Runnable::run)
        .thenRun(database::definitions)
        .thenRun(() -> run(engine.join()))
        .runAfterBoth(planned, () -> {})
        .exceptionally(failure -> null)
        .join();
  }

  private static void bind(Query query, Engine engine) {
    Binder.Options options = new Binder.Options(Clock.systemUTC(), 1, Caller.NOBODY);
    new Binder(Catalog.EMPTY, Overlay.NONE, engine.functions(), engine.evaluator(), options)
        .draft(query, List.of());
  }

  /** The plan is built by hand, since only the other thread may touch the parser. */
  private static void run(Engine engine) {
    Expr one = Literals.integer(1);
    Expr key = new Expr.ColumnRef(0, Type.INTEGER);
    Plan rows = new Plan.Rows(List.of(new Column("k", Type.INTEGER)), List.of(List.of(one)));
    Plan groups =
        Plans.aggregate(
            new Plan.Filter(rows, new Expr.Compare(Comparison.EQUAL, key, one)),
            List.of(key),
            List.of(engine.functions().bindAggregate("count", List.of())));
    Plan plan =
        Optimizer.optimize(
            new Plan.Sort(groups, List.of(new SortKey(key, false, false))),
            Plans.names(groups),
            new ConstantFolder(engine.evaluator()),
            engine.functions());
    ExecutionOptions options =
        new ExecutionOptions(1, ExecutionOptions.DEFAULT_BATCH_ROWS, new Cancellation());
    try (RunningQuery query = engine.run(plan, options)) {
      query.next();
    }
  }
}
