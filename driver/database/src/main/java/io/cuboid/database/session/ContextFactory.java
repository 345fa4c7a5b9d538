package io.cuboid.database.session;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.ReadSet;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.Authenticator;
import io.cuboid.database.security.Rights;
import io.cuboid.database.security.SecurityContext;
import io.cuboid.database.statement.procedure.Procedure;
import io.cuboid.engine.Engine;
import io.cuboid.engine.ExecutionOptions;
import io.cuboid.planner.Planner;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.source.ScanListener;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;

/** Puts together what a statement works with, from its database and its session's state. */
record ContextFactory(
    SharedDatabase database,
    Settings settings,
    Authenticator.Login login,
    SessionSettings preferences,
    ScanListener watcher) {
  /** For what the database does by itself. */
  static ContextFactory own(SharedDatabase database, Settings settings) {
    return new ContextFactory(
        database, settings, Session.SERVER, new SessionSettings(settings), ScanListener.NONE);
  }

  Rights rights(CatalogSnapshot definitions) {
    return database.gate().rights(definitions, login);
  }

  StatementContext of(CatalogSnapshot definitions, Cancellation cancellation) {
    Engine engine = database.engine(settings).in(definitions.zone());
    Rights rights = rights(definitions);
    ReadSet surroundings = new ReadSet();
    Planner.Options options =
        new Planner.Options(
            surroundings.clock(Instant.now(), definitions.zone()),
            preferences.maxGroupingSets(),
            new Caller(
                rights.user(), rights.isTrusted() ? preferences.sessionValues().all() : Map.of()));
    ExecutionOptions runOptions = preferences.runOptions(cancellation, watcher);
    Function<StatementCatalog, StatementContext> contexts =
        schemas ->
            new StatementContext(
                database.store(), schemas, engine, runOptions, preferences.engine(), Overlay.NONE);
    StatementCatalog.Setup setup =
        new StatementCatalog.Setup(
            database.sources(),
            database.usage(),
            database.queries(),
            database.gate().audit(),
            database.wideTables(settings),
            surroundings,
            !database.isTemporary(),
            preferences.all(),
            catalog -> new Planner(catalog, engine.functions(), engine.evaluator(), options),
            (name, arguments, schemas) ->
                Procedure.inFrom(name, arguments, contexts.apply(schemas)),
            schemas -> contexts.apply(schemas)::probe);
    StatementCatalog schemas =
        new StatementCatalog(definitions, setup, new SecurityContext(rights));
    // Another engine cannot see a rollup's rows.
    return contexts.apply(preferences.engine().isEmpty() ? schemas : schemas.withoutRollups());
  }
}
