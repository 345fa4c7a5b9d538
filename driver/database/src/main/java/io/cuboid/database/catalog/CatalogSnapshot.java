package io.cuboid.database.catalog;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.StoredTable;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a database at one commit, indexed by name. Immutable, and shared by all the
 * statements that run on that commit.
 *
 * <p>The store keeps a table's columns itself, and every other object as the text of its {@code
 * CREATE}. That text is parsed when a statement first needs it, and {@link #advance} hands the
 * parsed form on for as long as the text stays the same.
 */
public final class CatalogSnapshot {
  public static final String TIME_ZONE = "time_zone";
  public static final String OPTIONS = "options";
  public static final String SETTING = "setting";

  private static final ZoneId DEFAULT_ZONE = ZoneId.ofOffset("UTC", ZoneOffset.UTC);

  private final Snapshot tables;

  /** By kind, and then by the key of the name, in the order of their creation. */
  private final Map<String, Map<String, Entry>> entries = new HashMap<>();

  private final DependencyGraph dependencies = new DependencyGraph(this);

  private static final class Entry {
    final StoredDefinition stored;
    private @Nullable Object parsed;

    Entry(StoredDefinition stored) {
      this.stored = stored;
    }

    synchronized <T> T parsed(Class<T> type, Function<String, T> parser) {
      if (parsed == null) {
        parsed = parser.apply(stored.sql());
      }
      return type.cast(parsed);
    }

    Command command() {
      return parsed(Command.class, Command::parse);
    }

    ObjectDefinition.Storable definition() {
      return (ObjectDefinition.Storable) ((Command.Create) command()).definition();
    }
  }

  public CatalogSnapshot(Snapshot tables) {
    this(tables, tables.definitions(), Entry::new);
  }

  private CatalogSnapshot(
      Snapshot tables, List<StoredDefinition> all, Function<StoredDefinition, Entry> entryOf) {
    this.tables = tables;
    for (StoredDefinition stored : all) {
      entries
          .computeIfAbsent(stored.kind(), kind -> new LinkedHashMap<>())
          .put(Names.key(stored.name()), entryOf.apply(stored));
    }
  }

  /** The catalog of a later state, which may be a transaction's uncommitted one. */
  public CatalogSnapshot advance(Snapshot later) {
    return later == tables ? this : new CatalogSnapshot(later, later.definitions(), this::reuse);
  }

  /** This catalog with one definition added or replaced, to try that definition out. */
  public CatalogSnapshot with(StoredDefinition added) {
    return new CatalogSnapshot(
        tables, Plans.concat(tables.definitions(), List.of(added)), this::reuse);
  }

  private Entry reuse(StoredDefinition stored) {
    return entry(stored.kind(), stored.name())
        .filter(known -> known.stored.equals(stored))
        .orElseGet(() -> new Entry(stored));
  }

  public static StoredDefinition toStored(String name, ObjectDefinition.Storable definition) {
    return new StoredDefinition(definition.kind().noun(), name, definition.sql(name));
  }

  /** A definition's SQL with any secrets masked. */
  public String masked(StoredDefinition stored) {
    if (!stored.kind().equals(ObjectKind.SOURCE.noun())
        && !stored.kind().equals(ObjectKind.WIDE_TABLE.noun())) {
      return stored.sql();
    }
    ObjectDefinition.Storable whole = reuse(stored).definition();
    ObjectDefinition.Storable masked = whole.masked();
    return masked.body().equals(whole.body()) ? stored.sql() : masked.sql(stored.name());
  }

  /** Refuses an object whose secrets could not be read, so that their mask is never sent. */
  public void requireSecrets(ObjectKind kind, String name) {
    Optional<String> failure = find(kind.noun(), name).map(StoredDefinition::secretsFailure);
    if (failure.isPresent()) {
      throw SqlState.SOURCE_UNREACHABLE.error(
          "The %s '%s' lacks its secrets: %s. Give them again with CREATE OR REPLACE %s; SHOW CREATE has the rest"
              .formatted(kind.noun(), name, failure.get(), kind));
    }
  }

  public Snapshot tables() {
    return tables;
  }

  public DependencyGraph dependencies() {
    return dependencies;
  }

  public List<String> names(ObjectKind kind) {
    return kind == ObjectKind.TABLE
        ? tables.tableNames().stream().filter(name -> !isWideTable(name)).toList()
        : all(kind.noun()).map(entry -> entry.stored.name()).toList();
  }

  /** An object's name as its creator spelt it, if there is such an object. */
  public Optional<String> spelling(ObjectKind kind, String name) {
    return kind == ObjectKind.TABLE
        ? tables
            .table(name)
            .filter(table -> !isWideTable(name))
            .map(table -> ((StoredTable) table).name())
        : find(kind.noun(), name).map(StoredDefinition::name);
  }

  /** The table, view, cube or rollup of a name in {@code main}. */
  public Optional<ObjectId> relation(String name) {
    for (ObjectKind kind : ObjectKind.values()) {
      Optional<String> found = kind.isRelation() ? spelling(kind, name) : Optional.empty();
      if (found.isPresent()) {
        return Optional.of(new ObjectId(kind, found.get()));
      }
    }
    return Optional.empty();
  }

  /** Gives a bare name its schema: {@code main} if it has that name, and else {@code files}. */
  public QualifiedName resolve(QualifiedName name) {
    String bare = name.name().text();
    return name.schema().isPresent()
        ? name
        : QualifiedName.of(relation(bare).isPresent() ? SchemaNames.MAIN : SchemaNames.FILES, bare);
  }

  /** The same instance in every snapshot until the object is redefined, unless it is a table. */
  public Optional<ObjectDefinition.Storable> definition(ObjectKind kind, String name) {
    return kind == ObjectKind.TABLE
        ? tables.storedTable(name).map(CatalogSnapshot::definitionOf)
        : entry(kind.noun(), name).map(Entry::definition);
  }

  public Optional<ObjectDefinition.View> view(String name) {
    return definition(ObjectKind.VIEW, name).map(ObjectDefinition.View.class::cast);
  }

  public Optional<ObjectDefinition.Source> source(String name) {
    return definition(ObjectKind.SOURCE, name).map(ObjectDefinition.Source.class::cast);
  }

  /** The rollup must exist. */
  public ObjectDefinition.Rollup rollup(String name) {
    return (ObjectDefinition.Rollup) definition(ObjectKind.ROLLUP, name).orElseThrow();
  }

  /** The options that files of a schema were given, by the key of the table's name. */
  public Map<String, Command.SetOptions> fileOptions(String schema) {
    return all(OPTIONS)
        .map(entry -> (Command.SetOptions) entry.command())
        .filter(set -> set.table().schema().orElseThrow().is(schema))
        .collect(Collectors.toMap(set -> set.table().name().key(), set -> set));
  }

  public ZoneId zone() {
    return parsed(
            SETTING,
            TIME_ZONE,
            ZoneId.class,
            sql -> ZoneId.of(((Command.SetDatabase) Command.parse(sql)).value()))
        .orElse(DEFAULT_ZONE);
  }

  public Optional<StoredDefinition> find(String kind, String name) {
    return entry(kind, name).map(entry -> entry.stored);
  }

  /** The parsed form of a stored text. All callers must give the same parser for one kind. */
  public <T> Optional<T> parsed(
      String kind, String name, Class<T> type, Function<String, T> parser) {
    return entry(kind, name).map(entry -> entry.parsed(type, parser));
  }

  /**
   * Whether a name in {@code main} has the same rows, definition and rollups in another snapshot.
   */
  public boolean hasSameRelation(CatalogSnapshot other, String name) {
    Optional<StoredTable> mine = tables.storedTable(name);
    Optional<StoredTable> theirs = other.tables.storedTable(name);
    return (mine.isEmpty() ? theirs.isEmpty() : theirs.filter(mine.get()::isSameAs).isPresent())
        && storedAbout(name).equals(other.storedAbout(name));
  }

  private List<StoredDefinition> storedAbout(String relation) {
    List<StoredDefinition> all = new ArrayList<>();
    for (String name :
        Plans.concat(
            List.of(relation), dependencies.rollupsOn(SchemaNames.MAIN + "." + relation))) {
      relation(name).flatMap(object -> find(object.kind().noun(), name)).ifPresent(all::add);
      find(RollupState.KIND, name).ifPresent(all::add);
    }
    return all;
  }

  private boolean isWideTable(String name) {
    return entry(ObjectKind.WIDE_TABLE.noun(), name).isPresent();
  }

  private Optional<Entry> entry(String kind, String name) {
    return Optional.ofNullable(entries.get(kind)).map(byName -> byName.get(Names.key(name)));
  }

  private Stream<Entry> all(String kind) {
    return entries.getOrDefault(kind, Map.of()).values().stream();
  }

  private static ObjectDefinition.Storable definitionOf(StoredTable table) {
    List<String> orderBy =
        table.orderBy().stream().map(field -> table.columns().get(field).name()).toList();
    return new ObjectDefinition.Table(table.columns(), orderBy);
  }
}
