package io.cuboid.database.catalog;

import io.cuboid.database.source.ConfiguredSource;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.FileAccess;
import io.cuboid.spi.source.FileFormat;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.source.SourceFactory;
import io.cuboid.spi.type.Names;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A database's open sources, kept between statements for their connections and caches. One whose
 * definition has changed is closed at the next moment when no statement runs.
 */
public final class SourcePool implements AutoCloseable {
  private record Key(String name, FileAccess files) {}

  private record Open(SourceDefinition definition, Source source) {}

  private final Path folder;
  private final Path tempDirectory;
  private final Map<Key, Open> open = new HashMap<>();
  private final List<Source> retired = new ArrayList<>();
  private @Nullable Map<String, SourceFactory> factories;
  private int statements;

  /** Relative paths in options resolve against {@code folder}. */
  public SourcePool(Path folder, Path tempDirectory) {
    this.folder = folder;
    this.tempDirectory = tempDirectory;
  }

  /** A path that a statement names. */
  public Path resolve(String path) {
    try {
      return folder.resolve(path);
    } catch (InvalidPathException e) {
      throw SqlState.BAD_ARGUMENT.error("'" + path + "' is not a path: " + e.getReason());
    }
  }

  /** The files that a user may reach: if confined, only those in the database's folder. */
  public FileAccess access(boolean confined) {
    return confined ? FileAccess.within(folder) : FileAccess.ANY;
  }

  /** Refuses a type or options that no adapter takes. Reaches no server. */
  public void check(
      String name, ObjectDefinition.Source source, CatalogSnapshot definitions, boolean confined) {
    create(source.type(), configure(name, source, definitions, confined)).close();
  }

  /** The adapter of a type, in lower case, if that is a type of file. */
  public Optional<FileFormat> fileFormat(String type) {
    return factories().get(type) instanceof FileFormat format
        ? Optional.of(format)
        : Optional.empty();
  }

  public synchronized Source get(
      String name, ObjectDefinition.Source source, CatalogSnapshot definitions, boolean confined) {
    definitions.requireSecrets(ObjectKind.SOURCE, name);
    SourceDefinition definition = configure(name, source, definitions, confined);
    Key key = new Key(Names.key(name), definition.files());
    Open known = open.get(key);
    if (known == null || !known.definition().equals(definition)) {
      retire(key);
      known = new Open(definition, create(source.type(), definition));
      open.put(key, known);
    }
    return known.source();
  }

  /** Lets go of a source, so that its next use starts afresh. */
  public synchronized void forget(String name) {
    List.copyOf(open.keySet()).stream()
        .filter(key -> key.name().equalsIgnoreCase(name))
        .forEach(this::retire);
  }

  private void retire(Key key) {
    Open known = open.remove(key);
    if (known != null) {
      retired.add(known.source());
    }
  }

  public synchronized void statementBegan() {
    statements++;
  }

  public synchronized void statementEnded() {
    if (--statements == 0) {
      closeRetired();
    }
  }

  @Override
  public synchronized void close() {
    List.copyOf(open.keySet()).forEach(this::retire);
    closeRetired();
  }

  private void closeRetired() {
    while (!retired.isEmpty()) {
      try {
        retired.remove(retired.size() - 1).close();
      } catch (RuntimeException | Error e) {
        // The statement that happened to end last may have committed, and must not seem to fail.
      }
    }
  }

  private SourceDefinition configure(
      String name, ObjectDefinition.Source source, CatalogSnapshot definitions, boolean confined) {
    Map<String, Map<String, String>> tableOptions = new HashMap<>();
    definitions.fileOptions(name).forEach((table, set) -> tableOptions.put(table, set.options()));
    return new SourceDefinition(
        name,
        source.type().key(),
        source.options(),
        folder,
        definitions.zone(),
        tableOptions,
        access(confined));
  }

  private Source create(Name type, SourceDefinition definition) {
    Set<String> types = factories().keySet();
    SourceFactory factory = factories().get(type.key());
    if (factory == null) {
      String suggestion = Names.suggestion(type.key(), types);
      throw type.error(
          suggestion.isEmpty() ? SqlState.NOT_SUPPORTED : SqlState.UNKNOWN_OBJECT,
          "No adapter reads the type '%s', only %s%s"
              .formatted(type.key(), String.join(", ", types), suggestion));
    }
    return ConfiguredSource.of(definition, factory::create, tempDirectory);
  }

  /** By type. A program that reads only stored tables loads no adapter. */
  private synchronized Map<String, SourceFactory> factories() {
    if (factories == null) {
      Map<String, SourceFactory> found = new TreeMap<>();
      // A BI tool sets the context class loader only while it connects, if at all.
      for (SourceFactory factory :
          ServiceLoader.load(SourceFactory.class, SourcePool.class.getClassLoader())) {
        factory.types().forEach(type -> found.putIfAbsent(type, factory));
      }
      factories = found;
    }
    return factories;
  }
}
