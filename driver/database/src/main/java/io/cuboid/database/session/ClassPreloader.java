package io.cuboid.database.session;

import io.cuboid.engine.Engine;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PlanningData;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.parser.Query;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;

/**
 * Most of the time to a JVM's first answer goes into loading classes, so its first connection loads
 * Calcite's on a second thread while it reads the store. No connection goes on before that ends:
 * two threads that initialize Calcite's classes at once can deadlock.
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
            () -> prepare(Query.parse(QUERY), engine.join()),
            task -> {
              Thread thread = new Thread(task, "cuboid-preloading");
              thread.setDaemon(true);
              thread.start();
            });
    // Whatever fails here fails again where it is needed, and is reported there.
    engine
        .completeAsync(() -> database.engine(settings), Runnable::run)
        .thenRun(database::definitions)
        .runAfterBoth(planned, () -> {})
        .exceptionally(failure -> null)
        .join();
  }

  private static void prepare(Query query, Engine engine) {
    Binder.Options options = new Binder.Options(Clock.systemUTC(), 1, Caller.NOBODY);
    new Planner(Catalog.EMPTY, engine.functions(), engine.evaluator(), options, PlanningData.NONE)
        .prepare(query);
  }
}
