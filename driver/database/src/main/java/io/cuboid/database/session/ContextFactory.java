package io.cuboid.database.session;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.catalog.SourcePool;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.PlanCache;
import io.cuboid.database.planning.PlanningCounters;
import io.cuboid.database.planning.ReadSet;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.Authenticator;
import io.cuboid.database.security.Rights;
import io.cuboid.database.statement.procedure.Procedures;
import io.cuboid.database.system.InformationSchema;
import io.cuboid.database.system.SystemSchema;
import io.cuboid.database.system.SystemTableSource;
import io.cuboid.engine.Engine;
import io.cuboid.engine.ExecutionOptions;
import io.cuboid.planner.Planner;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.vector.Batch;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Makes the context of one statement from its database and its session's settings, and connects the
 * statement's planning to the system tables, the procedures and the engine.
 */
final class ContextFactory implements StatementCatalog.Environment {
  private final SharedDatabase database;
  private final Engine engine;
  private final Binder.Options planning;
  private final ExecutionOptions execution;
  private final Map<String, String> settings;
  private final ReadSet reads = new ReadSet();

  private ContextFactory(
      SharedDatabase database,
      SessionSettings session,
      ZoneId zone,
      Rights rights,
      Cancellation cancellation) {
    this.database = database;
    engine = database.engine(session.connection()).in(zone);
    Caller caller =
        new Caller(rights.user(), rights.isTrusted() ? session.sessionValues().all() : Map.of());
    planning =
        new Binder.Options(reads.clock(Instant.now(), zone), session.maxGroupingSets(), caller);
    execution = session.executionOptions(cancellation);
    settings = session.all();
  }

  /** Fails if the login has ended in this snapshot. */
  static StatementContext create(
      SharedDatabase database,
      CatalogSnapshot definitions,
      Authenticator.Login login,
      SessionSettings session,
      Cancellation cancellation) {
    Rights rights = database.authenticator().rights(definitions, login);
    ContextFactory factory =
        new ContextFactory(database, session, definitions.zone(), rights, cancellation);
    StatementContext context = factory.context(new StatementCatalog(definitions, factory, rights));
    // Another engine cannot see a rollup's rows.
    return context.remoteEngine().isEmpty()
        ? context
        : context.over(context.catalog().withoutRollups());
  }

  private StatementContext context(StatementCatalog catalog) {
    return new StatementContext(
        database.services(), catalog, engine, execution, settings, Overlay.NONE, null);
  }

  @Override
  public SourcePool sources() {
    return database.services().sources();
  }

  @Override
  public PlanCache plans() {
    return database.services().plans();
  }

  @Override
  public PlanningCounters counters() {
    return database.services().counters();
  }

  @Override
  public ReadSet reads() {
    return reads;
  }

  @Override
  public Planner planner(StatementCatalog catalog) {
    return new Planner(catalog, engine.functions(), engine.evaluator(), planning, catalog);
  }

  /** A temporary database has no folder, so its schema {@code files} is empty. */
  @Override
  public Optional<Source> virtualSchema(String name, StatementCatalog catalog) {
    return switch (name) {
      case SchemaNames.SYSTEM -> Optional.of(new SystemSchema(context(catalog)).source());
      case SchemaNames.INFORMATION_SCHEMA -> Optional.of(new InformationSchema(catalog).source());
      default ->
          name.equals(SchemaNames.FILES) && database.isTemporary()
              ? Optional.of(new SystemTableSource(name, List.of()))
              : Optional.empty();
    };
  }

  @Override
  public Optional<Query> expand(
      String name, List<Expr.Literal> arguments, StatementCatalog catalog) {
    return Procedures.inFrom(name, arguments, context(catalog));
  }

  @Override
  public void run(Plan plan, Consumer<Batch> rows, StatementCatalog catalog) {
    context(catalog).execute(plan, rows);
  }
}
