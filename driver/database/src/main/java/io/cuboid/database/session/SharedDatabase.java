package io.cuboid.database.session;

import io.cuboid.columnar.Backup;
import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Store;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SourcePool;
import io.cuboid.database.execution.QueryRegistry;
import io.cuboid.database.maintenance.WideTableHost;
import io.cuboid.database.planning.PlanCache;
import io.cuboid.database.planning.RollupUsage;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the sessions of one folder share in a JVM: the store, the open sources and the engine. It
 * lives while any session, or any statement of a closed one, still holds it.
 */
final class SharedDatabase {

  /** By real path. Its monitor also guards each database's count of holders. */
  private static final Map<Path, SharedDatabase> OPEN = new HashMap<>();

  /** Sessions that name the same limit share it; one that names another gets that one. */
  private record Budget(long memoryLimit, Path tempDirectory) {}

  private final Path folder;
  private final boolean temporary;
  private final Store store;
  private final SourcePool sources;
  private final Map<Budget, Engine> engines = new HashMap<>();
  private final RollupUsage usage = new RollupUsage();
  private final QueryRegistry queries = new QueryRegistry();
  private final PlanCache plans = new PlanCache();
  private final Authenticator authenticator;
  private @Nullable WideTables wideTables;
  private int holders;

  private SharedDatabase(Path folder, boolean temporary, Path tempDirectory) {
    this.folder = folder;
    this.temporary = temporary;
    store = new Store(folder.resolve(Store.DIRECTORY), CatalogSnapshot::masked);
    authenticator = new Authenticator(folder.resolve(Store.DIRECTORY).resolve("audit"));
    sources = new SourcePool(temporary ? Path.of("").toAbsolutePath() : folder, tempDirectory);
  }

  /** The folder's database, or a new temporary one, held until {@link #release()}. */
  static SharedDatabase open(@Nullable Path folder, Settings settings) {
    Path path = folder == null ? temporaryFolder(settings) : realFolder(folder, settings);
    synchronized (OPEN) {
      SharedDatabase database =
          OPEN.computeIfAbsent(
              path, key -> new SharedDatabase(key, folder == null, settings.tempDirectory()));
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

  Store store() {
    return store;
  }

  SourcePool sources() {
    return sources;
  }

  CatalogSnapshot definitions() {
    Snapshot snapshot = store.snapshot();
    plans.follow(snapshot);
    return new CatalogSnapshot(snapshot);
  }

  PlanCache plans() {
    return plans;
  }

  QueryRegistry queries() {
    return queries;
  }

  Authenticator authenticator() {
    return authenticator;
  }

  /** Stops the statements and open results of the logins that no longer hold. */
  void stopEndedLogins() {
    for (QueryRegistry.Running statement : queries.all()) {
      // In this order, so that a login made meanwhile is not judged by older rules.
      Authenticator.Login login = statement.login();
      authenticator.whyEnded(definitions(), login).ifPresent(statement::abort);
    }
  }

  RollupUsage usage() {
    return usage;
  }

  synchronized Engine engine(Settings settings) {
    return engines.computeIfAbsent(
        new Budget(settings.memoryLimit(), settings.tempDirectory()),
        budget -> new Engine(budget.memoryLimit(), budget.tempDirectory()));
  }

  /** They work with the settings of the first session that asks, and do not hold the database. */
  synchronized WideTables wideTables(Settings settings) {
    if (wideTables == null) {

      wideTables =
          new WideTables(
              new WideTableHost(
                  store,
                  folder.resolve(Store.DIRECTORY).resolve("wide"),
                  ContextFactory.own(this, settings)::of));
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
        sources) {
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
