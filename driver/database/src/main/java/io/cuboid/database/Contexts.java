package io.cuboid.database;

import io.cuboid.database.access.Asker;
import io.cuboid.database.access.Gate;
import io.cuboid.database.access.Rights;
import io.cuboid.database.catalog.Definitions;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.database.catalog.Surroundings;
import io.cuboid.database.command.Context;
import io.cuboid.database.command.Procedure;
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
record Contexts(
    Database database,
    Settings settings,
    Gate.Login login,
    Preferences preferences,
    ScanListener watcher) {
  /** For what the database does by itself. */
  static Contexts own(Database database, Settings settings) {
    return new Contexts(
        database, settings, Session.SERVER, new Preferences(settings), ScanListener.NONE);
  }

  Rights rights(Definitions definitions) {
    return database.gate().rights(definitions, login);
  }

  Context of(Definitions definitions, Cancellation cancellation) {
    Engine engine = database.engine(settings).in(definitions.zone());
    Rights rights = rights(definitions);
    Surroundings surroundings = new Surroundings();
    Planner.Options options =
        new Planner.Options(
            surroundings.clock(Instant.now(), definitions.zone()),
            preferences.maxGroupingSets(),
            new Caller(
                rights.user(), rights.isTrusted() ? preferences.sessionValues().all() : Map.of()));
    ExecutionOptions runOptions = preferences.runOptions(cancellation, watcher);
    Function<Schemas, Context> contexts =
        schemas ->
            new Context(
                database.store(), schemas, engine, runOptions, preferences.engine(), Overlay.NONE);
    Schemas.Setup setup =
        new Schemas.Setup(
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
    Schemas schemas = new Schemas(definitions, setup, new Asker(rights));
    // Another engine cannot see a rollup's rows.
    return contexts.apply(preferences.engine().isEmpty() ? schemas : schemas.withoutRollups());
  }
}
