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
import io.cuboid.planner.binder.Binder;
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
    return database.authenticator().rights(definitions, login);
  }

  StatementContext of(CatalogSnapshot definitions, Cancellation cancellation) {
    Engine engine = database.engine(settings).in(definitions.zone());
    Rights rights = rights(definitions);
    ReadSet reads = new ReadSet();
    Binder.Options options =
        new Binder.Options(
            reads.clock(Instant.now(), definitions.zone()),
            preferences.maxGroupingSets(),
            new Caller(
                rights.user(), rights.isTrusted() ? preferences.sessionValues().all() : Map.of()));
    ExecutionOptions runOptions = preferences.runOptions(cancellation, watcher);
    Function<StatementCatalog, StatementContext> contexts =
        catalog ->
            new StatementContext(
                database.store(), catalog, engine, runOptions, preferences.engine(), Overlay.NONE);
    StatementCatalog.Setup setup =
        new StatementCatalog.Setup(
            database.sources(),
            database.usage(),
            database.queries(),
            database.authenticator().audit(),
            database.wideTables(settings),
            reads,
            !database.isTemporary(),
            preferences.all(),
            seen -> new Planner(seen, engine.functions(), engine.evaluator(), options, seen),
            (name, arguments, catalog) ->
                Procedure.inFrom(name, arguments, contexts.apply(catalog)),
            catalog -> contexts.apply(catalog)::probe);
    StatementCatalog catalog =
        new StatementCatalog(definitions, setup, new SecurityContext(rights));
    // Another engine cannot see a rollup's rows.
    return contexts.apply(preferences.engine().isEmpty() ? catalog : catalog.withoutRollups());
  }
}
