package io.cuboid.database.execution;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.Rights;
import io.cuboid.database.source.ConfiguredSource;
import io.cuboid.engine.Engine;
import io.cuboid.engine.ExecutionOptions;
import io.cuboid.engine.RunningQuery;
import io.cuboid.planner.MistypedColumnCheck;
import io.cuboid.planner.Planner;
import io.cuboid.planner.algebra.SharedPlans;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.pushdown.Pushdown;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.function.SessionFunction;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that one run of one statement works with.
 *
 * @param settings the session's, by name
 * @param overlay what the session's protocol adds to the names in the statement's own text
 * @param openTransaction the session's, while the statement writes
 */
public record StatementContext(
    DatabaseServices services,
    StatementCatalog catalog,
    Engine engine,
    ExecutionOptions options,
    Map<String, String> settings,
    Overlay overlay,
    @Nullable Transaction openTransaction) {
  /** The setting that names a source to run whole queries in Cuboid's place. */
  public static final String REMOTE_ENGINE = "engine";

  public StatementContext over(StatementCatalog other) {
    return new StatementContext(
        services, other, engine, options, settings, overlay, openTransaction);
  }

  public StatementContext in(Transaction transaction) {
    return new StatementContext(services, catalog, engine, options, settings, overlay, transaction);
  }

  public StatementContext with(List<SessionFunction> functions, Overlay names) {
    return new StatementContext(
        services, catalog, engine.with(functions), options, settings, names, openTransaction);
  }

  /** Where a write puts its changes. It starts from the snapshot of {@link #catalog}. */
  public Transaction transaction() {
    return Objects.requireNonNull(openTransaction);
  }

  public CatalogSnapshot definitions() {
    return catalog.definitions();
  }

  public Rights rights() {
    return catalog.rights();
  }

  public Cancellation cancellation() {
    return options.cancellation();
  }

  public Planner planner() {
    return catalog.planner();
  }

  /** The planner that also knows the names and functions of the session's protocol. */
  public Planner queryPlanner() {
    return new Planner(
            catalog, engine.functions(), engine.evaluator(), planner().options(), catalog)
        .withOverlay(overlay);
  }

  public Optional<String> remoteEngine() {
    return Optional.ofNullable(settings.get(REMOTE_ENGINE)).filter(name -> !name.isEmpty());
  }

  /** Does a statement's work, so that a cancel reaches its look-ups and a broken view is named. */
  public <T> T perform(Supplier<T> work) {
    return cancellation().during(() -> catalog.diagnostics().namingBrokenViews(catalog, work));
  }

  /** The plan with whatever its sources take on handed to them. */
  public Plan offer(Plan plan) {
    return Pushdown.apply(plan, engine.functions());
  }

  /** The same for a user's query, which under {@code SET engine} goes there whole. */
  public Plan offerQuery(Plan plan) {
    Optional<String> remote = remoteEngine();
    if (remote.isEmpty() || plan.walk().noneMatch(Plan.Scan.class::isInstance)) {
      return offer(plan);
    }
    if (!catalog.security().policiesUsed().isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "A query under a row policy cannot go to another engine; SET engine = '' runs it in Cuboid");
    }
    // It is for the other engine to decide what it computes once.
    Plan whole = SharedPlans.inlineAll(plan);
    PushdownResult answer =
        catalog.source(remote.get()).offerAsEngine(ConfiguredSource.forAdapter(whole));
    if (answer instanceof PushdownResult.Declined declined) {
      throw SqlState.NOT_SUPPORTED.error(
          "The query cannot go whole to the engine '%s', because %s; SET engine = '' runs it in Cuboid"
              .formatted(remote.get(), declined.reason()));
    }
    return new Plan.Fetch(whole, ((PushdownResult.Exact) answer).handle(), List.of());
  }

  /** Refuses to store dates or amounts that were read as text by accident. */
  public void checkStorable(Plan rows) {
    Optional<String> objection = MistypedColumnCheck.objectionToStoring(rows);
    if (objection.isPresent()) {
      throw catalog.guard().discreet(SqlState.BAD_DATA.error(objection.get()));
    }
  }

  /** Offers a plan to its sources and runs it to its end. Returns the number of its rows. */
  public long execute(Plan plan, Consumer<Batch> action) {
    return forEachBatch(offer(plan), action);
  }

  /** The same for a plan that has been offered already. */
  public long forEachBatch(Plan offered, Consumer<Batch> action) {
    try (RunningQuery run = start(offered)) {
      return drain(run, action);
    }
  }

  public RunningQuery start(Plan offered) {
    return engine.run(offered, options);
  }

  public long drain(RunningQuery run, Consumer<Batch> action) {
    long rows = 0;
    for (Batch batch = next(run); batch != null; batch = next(run)) {
      action.accept(batch);
      rows += batch.size();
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
}
