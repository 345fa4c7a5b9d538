package io.cuboid.database.catalog;

import io.cuboid.database.security.Rights;
import io.cuboid.database.source.ConfiguredSource;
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
import java.util.TreeMap;

/**
 * A database's open sources, kept between statements for their connections and caches. One whose
 * definition has changed is closed at the next moment when no statement runs.
 */
public final class SourcePool implements AutoCloseable {
  private record Key(String name, FileAccess files) {}

  private record Open(SourceDefinition definition, Source source) {}

  private final Path folder;
  private final Path tempDirectory;
  private final Map<String, SourceFactory> factories = new TreeMap<>();
  private final Map<Key, Open> open = new HashMap<>();
  private final List<Source> retired = new ArrayList<>();
  private int statements;

  /** Relative paths in options resolve against {@code folder}. */
  public SourcePool(Path folder, Path tempDirectory) {
    this.folder = folder;
    this.tempDirectory = tempDirectory;
    // A BI tool sets the context class loader only while it connects, if at all.
    for (SourceFactory factory :
        ServiceLoader.load(SourceFactory.class, SourcePool.class.getClassLoader())) {
      factory.types().forEach(type -> factories.putIfAbsent(type, factory));
    }
  }

  /** A path that a statement names. */
  public Path resolve(String path) {
    try {
      return folder.resolve(path);
    } catch (InvalidPathException e) {
      throw SqlState.BAD_ARGUMENT.error("'" + path + "' is not a path: " + e.getReason());
    }
  }

  /** The files that a statement with these rights may reach. */
  public FileAccess access(Rights rights) {
    return rights.isConfined() ? FileAccess.within(folder) : FileAccess.ANY;
  }

  /** Refuses a type or options that no adapter takes. Reaches no server. */
  public void check(
      String name, ObjectDefinition.Source blueprint, CatalogSnapshot definitions, Rights creator) {
    create(blueprint, definition(name, blueprint, definitions, creator)).close();
  }

  /** The adapter of a type, in lower case, if that is a type of file. */
  public Optional<FileFormat> fileFormat(String type) {
    return factories.get(type) instanceof FileFormat format
        ? Optional.of(format)
        : Optional.empty();
  }

  public synchronized Source get(
      String name, ObjectDefinition.Source blueprint, CatalogSnapshot definitions, Rights rights) {
    definitions.requireSecrets(ObjectKind.SOURCE, name);
    SourceDefinition definition = definition(name, blueprint, definitions, rights);
    Key key = new Key(Names.key(name), definition.files());
    Open known = open.get(key);
    if (known == null || !known.definition().equals(definition)) {
      retire(key);
      known = new Open(definition, create(blueprint, definition));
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

  private SourceDefinition definition(
      String name, ObjectDefinition.Source blueprint, CatalogSnapshot definitions, Rights rights) {
    Map<String, Map<String, String>> tableOptions = new HashMap<>();
    definitions.fileOptions(name).forEach((table, set) -> tableOptions.put(table, set.options()));
    return new SourceDefinition(
        name,
        blueprint.type().key(),
        blueprint.options(),
        folder,
        definitions.zone(),
        tableOptions,
        access(rights));
  }

  private Source create(ObjectDefinition.Source blueprint, SourceDefinition definition) {
    return ConfiguredSource.of(definition, factory(blueprint)::create, tempDirectory);
  }

  private SourceFactory factory(ObjectDefinition.Source blueprint) {
    String type = blueprint.type().key();
    SourceFactory factory = factories.get(type);
    if (factory == null) {
      String suggestion = Names.suggestion(type, factories.keySet());
      throw blueprint
          .type()
          .error(
              suggestion.isEmpty() ? SqlState.NOT_SUPPORTED : SqlState.UNKNOWN_OBJECT,
              "No adapter reads the type '%s', only %s%s"
                  .formatted(type, String.join(", ", factories.keySet()), suggestion));
    }
    return factory;
  }
}
