package io.cuboid.database.catalog;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.StoredTable;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.SqlState;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The objects of one snapshot. The store keeps a table's columns itself; every other object is kept
 * as the statement that makes it.
 */
public final class CatalogSnapshot {
  public static final String TIME_ZONE = "time_zone";
  public static final String OPTIONS = "options";
  public static final String SETTING = "setting";

  private static final Set<String> WITH_SECRETS =
      Set.of(ObjectKind.SOURCE.noun(), ObjectKind.WIDE_TABLE.noun());

  private final Snapshot snapshot;
  private final List<StoredDefinition> stored;

  public CatalogSnapshot(Snapshot snapshot) {
    this(snapshot, snapshot.definitions());
  }

  private CatalogSnapshot(Snapshot snapshot, List<StoredDefinition> stored) {
    this.snapshot = snapshot;
    this.stored = stored;
  }

  /** The stored form of an object. */
  public static StoredDefinition of(String name, ObjectDefinition.Storable blueprint) {
    return new StoredDefinition(blueprint.kind().noun(), name, blueprint.sql(name));
  }

  /** The stored form of a database's setting. */
  public static StoredDefinition of(Command.SetDatabase command) {
    return new StoredDefinition(SETTING, command.setting().key(), command.sql());
  }

  /** The stored form of all the options of a file, whose name must have its schema. */
  public static StoredDefinition of(Command.SetOptions command) {
    return new StoredDefinition(OPTIONS, command.table().quoted(), command.sql());
  }

  /** A stored form's SQL, with any secrets masked. */
  public static String masked(StoredDefinition definition) {
    if (!WITH_SECRETS.contains(definition.kind())) {
      return definition.sql();
    }
    ObjectDefinition.Storable whole =
        (ObjectDefinition.Storable) ((Command.Create) Command.parse(definition.sql())).definition();
    ObjectDefinition.Storable masked = whole.masked();
    return masked.body().equals(whole.body()) ? definition.sql() : masked.sql(definition.name());
  }

  /** Refuses an object whose secrets could not be read, lest their mask be sent in their place. */
  public void requireSecrets(ObjectKind kind, String name) {
    Optional<String> failure = find(kind.noun(), name).map(StoredDefinition::secretsFailure);
    if (failure.isPresent()) {
      throw SqlState.SOURCE_UNREACHABLE.error(
          "The %s '%s' lacks its secrets: %s. Give them again with CREATE OR REPLACE %s; SHOW CREATE has the rest"
              .formatted(kind.noun(), name, failure.get(), kind));
    }
  }

  /** These as they would be with one more, which hides any of its kind and name. */
  public CatalogSnapshot with(StoredDefinition added) {
    List<StoredDefinition> all = new ArrayList<>(stored);
    all.add(0, added);
    return new CatalogSnapshot(snapshot, all);
  }

  /** The stored tables. */
  public Snapshot tables() {
    return snapshot;
  }

  public List<String> names(ObjectKind kind) {
    return kind == ObjectKind.TABLE
        ? snapshot.tableNames().stream()
            .filter(name -> find(ObjectKind.WIDE_TABLE.noun(), name).isEmpty())
            .toList()
        : stored.stream()
            .filter(each -> each.kind().equals(kind.noun()))
            .map(StoredDefinition::name)
            .toList();
  }

  /** An object's name as its creator spelt it. */
  public Optional<String> spelling(ObjectKind kind, String name) {
    return names(kind).stream().filter(name::equalsIgnoreCase).findFirst();
  }

  public Optional<ObjectDefinition.Storable> blueprint(ObjectKind kind, String name) {
    return kind == ObjectKind.TABLE
        ? snapshot.storedTable(name).map(CatalogSnapshot::blueprint)
        : command(kind.noun(), name)
            .map(create -> (ObjectDefinition.Storable) ((Command.Create) create).definition());
  }

  /** The table, view, cube or rollup of a name. */
  public Optional<DependencyGraph.ObjectId> relation(String name) {
    return Stream.of(ObjectKind.values())
        .filter(ObjectKind::isRelation)
        .flatMap(
            kind ->
                spelling(kind, name)
                    .map(found -> new DependencyGraph.ObjectId(kind, found))
                    .stream())
        .findFirst();
  }

  /** A name with the schema in which a query would look for it last. */
  public QualifiedName resolve(QualifiedName name) {
    String bare = name.name().text();
    return name.schema().isPresent()
        ? name
        : QualifiedName.of(
            relation(bare).isPresent() ? StatementCatalog.MAIN : StatementCatalog.FILES, bare);
  }

  /** For one that exists. */
  public ObjectDefinition.Rollup rollup(String name) {
    return (ObjectDefinition.Rollup) blueprint(ObjectKind.ROLLUP, name).orElseThrow();
  }

  public Optional<StoredDefinition> find(String kind, String name) {
    return stored.stream()
        .filter(each -> each.kind().equals(kind) && each.name().equalsIgnoreCase(name))
        .findFirst();
  }

  /** The options that files of a schema were given, by the key of the table's name. */
  public Map<String, Command.SetOptions> fileOptions(String schema) {
    Map<String, Command.SetOptions> byTable = new HashMap<>();
    for (StoredDefinition definition : stored) {
      if (definition.kind().equals(OPTIONS)
          && Command.parse(definition.sql()) instanceof Command.SetOptions set
          && set.table().schema().orElseThrow().is(schema)) {
        byTable.putIfAbsent(set.table().name().key(), set);
      }
    }
    return byTable;
  }

  public ZoneId zone() {
    return command(SETTING, TIME_ZONE)
        .map(set -> ZoneId.of(((Command.SetDatabase) set).value()))
        .orElse(ZoneId.ofOffset("UTC", ZoneOffset.UTC));
  }

  private static ObjectDefinition.Storable blueprint(StoredTable table) {
    List<String> orderBy =
        table.orderBy().stream().map(field -> table.columns().get(field).name()).toList();
    return new ObjectDefinition.Table(table.columns(), orderBy);
  }

  private Optional<Command> command(String kind, String name) {
    return find(kind, name).map(definition -> Command.parse(definition.sql()));
  }
}
