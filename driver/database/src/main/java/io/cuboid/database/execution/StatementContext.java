package io.cuboid.database.execution;

import io.cuboid.columnar.Store;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.source.ConfiguredSource;
import io.cuboid.engine.Engine;
import io.cuboid.engine.ExecutionOptions;
import io.cuboid.engine.RunningQuery;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.TextOrder;
import io.cuboid.planner.algebra.SharedPlans;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.pushdown.Pushdown;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.function.SessionFunction;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that one run of one statement works with. */
public record StatementContext(
    Store store,
    StatementCatalog catalog,
    Engine engine,
    ExecutionOptions options,
    Optional<Name> remoteEngine,
    Overlay overlay) {
  /** Does a statement's work, so that a cancel reaches its look-ups and a broken view is named. */
  public <T> T perform(Supplier<T> work) {
    return options.cancellation().during(() -> catalog.blamingViews(work));
  }

  /** The same statement over other schemas. */
  public StatementContext over(StatementCatalog others) {
    return new StatementContext(store, others, engine, options, remoteEngine, overlay);
  }

  /** The same with more functions and names for the text of a query. */
  public StatementContext with(List<SessionFunction> functions, Overlay names) {
    return new StatementContext(
        store, catalog, engine.with(functions), options, remoteEngine, names);
  }

  /** Prepares the query that the user sent. */
  public PreparedQuery prepare(Query query) {
    return new Planner(
            catalog, engine.functions(), engine.evaluator(), catalog.planner().options(), catalog)
        .withOverlay(overlay)
        .prepare(query);
  }

  /** Runs a plan for the planner. */
  public void probe(Plan plan, Consumer<Batch> rows) {
    forEachBatch(offer(plan), rows);
  }

  /** The plan with whatever its sources take on handed to them. */
  public Plan offer(Plan plan) {
    return Pushdown.apply(plan, engine.functions());
  }

  /** The same for a user's query, which under {@code SET engine} goes there whole. */
  public Plan offerQuery(Plan plan) {
    if (remoteEngine.isEmpty() || plan.walk().noneMatch(Plan.Scan.class::isInstance)) {
      return offer(plan);
    }
    if (!catalog.security().policiesUsed().isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "A query under a row policy cannot go to another engine; SET engine = '' runs it in Cuboid");
    }
    // It is for the other engine to decide what it computes once.
    Plan whole = SharedPlans.inlineAll(plan);
    PushdownResult answer =
        catalog.source(remoteEngine.get()).offerAsEngine(ConfiguredSource.forAdapter(whole));
    if (answer instanceof PushdownResult.Declined declined) {
      throw SqlState.NOT_SUPPORTED.error(
          "The query cannot go whole to the engine '%s', because %s; SET engine = '' runs it in Cuboid"
              .formatted(remoteEngine.get().text(), declined.reason()));
    }
    return new Plan.Fetch(whole, ((PushdownResult.Exact) answer).handle(), List.of());
  }

  /** Refuses rows with dates or amounts that are text by accident, which a table would hide. */
  public void checkStorable(Plan rows) {
    Optional<String> objection = TextOrder.objectionToStoring(rows);
    if (objection.isPresent()) {
      throw catalog.guard().discreet(SqlState.BAD_DATA.error(objection.get()));
    }
  }

  /** Runs an offered plan to its end, and returns the number of its rows. */
  public long forEachBatch(Plan plan, Consumer<Batch> action) {
    long rows = 0;
    try (RunningQuery run = run(plan)) {
      for (Batch batch = next(run); batch != null; batch = next(run)) {
        action.accept(batch);
        rows += batch.size();
      }
    }
    return rows;
  }

  /** The next rows of a run, or an error that quotes nothing which the user may not see. */
  public @Nullable Batch next(RunningQuery run) {
    try {
      return run.next();
    } catch (CuboidException e) {
      throw catalog.guard().discreet(e);
    }
  }

  /** Starts a plan that has been offered to its sources. */
  public RunningQuery run(Plan plan) {
    return engine.run(plan, options);
  }
}
