package io.cuboid.database.session;

import io.cuboid.columnar.Backup;
import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Store;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SourcePool;
import io.cuboid.database.execution.DatabaseServices;
import io.cuboid.database.execution.QueryRegistry;
import io.cuboid.database.maintenance.WideTableHost;
import io.cuboid.database.planning.PlanCache;
import io.cuboid.database.planning.PlanningCounters;
import io.cuboid.database.planning.RollupUsage;
import io.cuboid.database.security.AuditLog;
import io.cuboid.database.security.Authenticator;
import io.cuboid.engine.Engine;
import io.cuboid.spi.error.SqlState;
import io.cuboid.wide.WideTables;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the sessions of one folder share in a JVM: the store, its newest catalog, the open sources
 * and the engine. It lives while any session, or any statement of a closed one, still holds it.
 */
final class SharedDatabase {
  /** The login of what the database does by itself. */
  static final Authenticator.Login SERVER =
      new Authenticator.Login("", "", "server", Authenticator.Kind.SYSTEM);

  /** By real path. Its monitor also guards each database's count of holders. */
  private static final Map<Path, SharedDatabase> OPEN = new HashMap<>();

  /** Sessions that name the same limit share it; one that names another gets that one. */
  private record Budget(long memoryLimit, Path tempDirectory) {}

  private final Path folder;
  private final boolean temporary;
  private final Store store;
  private final DatabaseServices services;
  private final Authenticator authenticator;
  private final Map<Budget, Engine> engines = new HashMap<>();
  private final Object advancing = new Object();
  private volatile @Nullable CatalogSnapshot newest;
  private @Nullable WideTables wideTables;
  private int holders;

  private SharedDatabase(Path folder, boolean temporary, Settings settings) {
    this.folder = folder;
    this.temporary = temporary;
    Path directory = folder.resolve(Store.DIRECTORY);
    // Every write has read the catalog before it commits.
    store = new Store(directory, stored -> Objects.requireNonNull(newest).masked(stored));
    AuditLog audit = new AuditLog(directory.resolve("audit"));
    authenticator = new Authenticator(audit);
    services =
        new DatabaseServices(
            store,
            new SourcePool(
                temporary ? Path.of("").toAbsolutePath() : folder, settings.tempDirectory()),
            new PlanCache(),
            new PlanningCounters(),
            new RollupUsage(),
            new QueryRegistry(),
            audit,
            () -> wideTables(settings));
  }

  /** The folder's database, or a new temporary one, held until {@link #release()}. */
  static SharedDatabase open(@Nullable Path folder, Settings settings) {
    Path path = folder == null ? temporaryFolder(settings) : realFolder(folder, settings);
    synchronized (OPEN) {
      SharedDatabase database =
          OPEN.computeIfAbsent(path, key -> new SharedDatabase(key, folder == null, settings));
      database.hold();
      return database;
    }
  }

  private static Path realFolder(Path folder, Settings settings) {
    try {
      if (Files.notExists(folder) && settings.create() && !settings.readOnly()) {
        Files.createDirectories(folder);
      }
      if (!Files.isDirectory(folder)) {
        throw SqlState.SOURCE_UNREACHABLE.error(
            Files.exists(folder)
                ? folder + " is a file; a database is a folder"
                : "The folder " + folder + " does not exist; create=true makes it");
      }
      Backup.refuseUnfinished(folder);
      return folder.toRealPath();
    } catch (IOException e) {
      throw SqlState.SOURCE_UNREACHABLE.error("Cannot open the folder " + folder + ": " + e, e);
    }
  }

  private static Path temporaryFolder(Settings settings) {
    Path parent = settings.tempDirectory();
    try {
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      return Files.createTempDirectory(parent, "cuboid-");
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error("Cannot make a database in " + parent + ": " + e, e);
    }
  }

  boolean isTemporary() {
    return temporary;
  }

  DatabaseServices services() {
    return services;
  }

  Authenticator authenticator() {
    return authenticator;
  }

  /** The catalog of the latest commit, by any process: the same instance until the next one. */
  CatalogSnapshot definitions() {
    synchronized (advancing) {
      Snapshot snapshot = store.snapshot();
      CatalogSnapshot known = newest;
      CatalogSnapshot current =
          known == null ? new CatalogSnapshot(snapshot) : known.advance(snapshot);
      if (current != known) {
        newest = current;
        services.plans().advance(current);
      }
      return current;
    }
  }

  /** Stops the statements and open results of the logins that no longer hold. */
  void stopEndedLogins() {
    for (QueryRegistry.Running statement : services.queries().all()) {
      // In this order, so that a login made meanwhile is not judged by older rules.
      Authenticator.Login login = statement.login();
      authenticator.whyEnded(definitions(), login).ifPresent(statement::abort);
    }
  }

  synchronized Engine engine(Settings settings) {
    return engines.computeIfAbsent(
        new Budget(settings.memoryLimit(), settings.tempDirectory()),
        budget -> new Engine(budget.memoryLimit(), budget.tempDirectory()));
  }

  /** They work with the settings of the session that opened the database, and do not hold it. */
  private synchronized WideTables wideTables(Settings settings) {
    if (wideTables == null) {
      SessionSettings own = new SessionSettings(settings);
      wideTables =
          new WideTables(
              new WideTableHost(
                  store,
                  folder.resolve(Store.DIRECTORY).resolve("wide"),
                  this::definitions,
                  (definitions, cancellation) ->
                      ContextFactory.create(this, definitions, SERVER, own, cancellation)));
    }
    return wideTables;
  }

  void hold() {
    synchronized (OPEN) {
      holders++;
    }
  }

  void release() {
    synchronized (OPEN) {
      if (--holders > 0) {
        return;
      }
      OPEN.remove(folder);
    }
    WideTables running;
    synchronized (this) {
      running = wideTables;
    }
    // Outside the monitor, which their threads need until they have ended.
    try (running) {
    } finally {
      close();
    }
  }

  private synchronized void close() {
    try (store;
        SourcePool unused = services.sources()) {
      engines.values().forEach(Engine::close);
    } finally {
      if (temporary) {
        deleteFolder();
      }
    }
  }

  private void deleteFolder() {
    try (Stream<Path> paths = Files.walk(folder)) {
      // A file that Windows still has mapped stays behind, in the temporary folder.
      paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      // Someone else has removed it.
    }
  }
}
