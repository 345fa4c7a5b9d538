package io.cuboid.database.planning;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.catalog.SourcePool;
import io.cuboid.database.security.Rights;
import io.cuboid.database.security.Securable;
import io.cuboid.database.security.SecurityContext;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PlanningData;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.TableFunction;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What names mean to the planner during one statement: one snapshot, one instance of each source,
 * and the rights of whoever wrote the text that is being planned.
 */
public final class StatementCatalog implements Catalog, PlanningData {
  private static final ObjectDefinition.Source FOLDER =
      new ObjectDefinition.Source(new Name("csv", 0, 0), Map.of("path", "."));

  /** What planning needs from the layers above it. Each call names the catalog that asks. */
  public interface Environment {
    SourcePool sources();

    PlanCache plans();

    PlanningCounters counters();

    ReadSet reads();

    Planner planner(StatementCatalog catalog);

    /** A schema that no adapter provides, such as {@code system}. */
    Optional<Source> virtualSchema(String name, StatementCatalog catalog);

    /** The query of a procedure that is called in FROM. */
    Optional<Query> expand(String name, List<Expr.Literal> arguments, StatementCatalog catalog);

    void run(Plan plan, Consumer<Batch> rows, StatementCatalog catalog);
  }

  /** What the statement has looked up for its user, whoever wrote the text that asked for it. */
  private final class Lookups {
    final Map<String, Source> schemas = new ConcurrentHashMap<>();
    final TableMacros macros = new TableMacros();
    final InheritedRestrictions restrictions = new InheritedRestrictions();
    final BoundModels models = new BoundModels(StatementCatalog.this, environment);
    final StoredRollups rollups = new StoredRollups(StatementCatalog.this, usesRollups);
    @Nullable StatementCatalog asAdmin;
  }

  private final CatalogSnapshot definitions;
  private final Environment environment;
  private final Diagnostics diagnostics;
  private final ReadGuard guard;
  private final boolean usesRollups;
  private final Lookups lookups;

  public StatementCatalog(CatalogSnapshot definitions, Environment environment, Rights rights) {
    this.definitions = definitions;
    this.environment = environment;
    diagnostics = new Diagnostics();
    guard = new ReadGuard(this, rights, new SecurityContext(rights));
    usesRollups = true;
    lookups = new Lookups();
  }

  private StatementCatalog(
      StatementCatalog same,
      CatalogSnapshot definitions,
      Rights author,
      boolean usesRollups,
      @Nullable Lookups shared) {
    this.definitions = definitions;
    this.usesRollups = usesRollups;
    environment = same.environment;
    diagnostics = same.diagnostics;
    guard = new ReadGuard(this, author, same.security());
    lookups = shared != null ? shared : new Lookups();
  }

  /** For text that reads with other grants than those of the statement's user. */
  StatementCatalog withAuthor(Rights author) {
    return new StatementCatalog(this, definitions, author, usesRollups, lookups);
  }

  @Override
  public StatementCatalog insideView(String name) {
    return withAuthor(rights().ofOwner(Securable.inMain(name)));
  }

  /** For what Cuboid does by itself. A user who is no admin does not get its warnings. */
  public StatementCatalog asAdmin() {
    if (rights().isAdmin()) {
      return withAuthor(rights().asAdmin());
    }
    synchronized (lookups) {
      if (lookups.asAdmin == null) {
        StatementCatalog admin = new StatementCatalog(definitions, environment, rights().asAdmin());
        lookups.asAdmin = usesRollups ? admin : admin.withoutRollups();
      }
      return lookups.asAdmin;
    }
  }

  /** The same statement's view of another snapshot. */
  public StatementCatalog over(CatalogSnapshot other) {
    return new StatementCatalog(this, other, guard.author(), true, null);
  }

  /** A rollup then answers only the queries that name it. */
  public StatementCatalog withoutRollups() {
    return new StatementCatalog(this, definitions, guard.author(), false, null);
  }

  /** With {@code table} as the one table of {@link SchemaNames#CHANGING}. */
  public StatementCatalog changing(StoredTable table) {
    StatementCatalog with = over(definitions);
    with.lookups.schemas.put(SchemaNames.CHANGING, new DmlTargetSchema(table));
    return with;
  }

  public CatalogSnapshot definitions() {
    return definitions;
  }

  public Relations relations() {
    return new Relations(this);
  }

  @Override
  public ReadGuard guard() {
    return guard;
  }

  public SecurityContext security() {
    return guard.security();
  }

  /** Those of the statement's user, even inside a view. */
  public Rights rights() {
    return security().rights();
  }

  public Diagnostics diagnostics() {
    return diagnostics;
  }

  public SourcePool sources() {
    return environment.sources();
  }

  public ReadSet reads() {
    return environment.reads();
  }

  public Planner planner() {
    return environment.planner(this);
  }

  public BoundModels models() {
    return lookups.models;
  }

  InheritedRestrictions inheritedRestrictions() {
    return lookups.restrictions;
  }

  @Override
  public StoredRollups rollups() {
    return lookups.rollups;
  }

  @Override
  public List<String> searchPath() {
    return List.of(SchemaNames.MAIN, SchemaNames.FILES);
  }

  @Override
  public List<String> schemaNames() {
    return Stream.concat(
            SchemaNames.BUILT_IN.stream(), definitions.names(ObjectKind.SOURCE).stream())
        .filter(guard.author()::sees)
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .toList();
  }

  @Override
  public Optional<Source> schema(String name) {
    return name.equals(SchemaNames.CHANGING)
        ? Optional.ofNullable(lookups.schemas.get(name))
        : spelling(name).map(found -> lookups.schemas.computeIfAbsent(found, this::open));
  }

  /** A schema's name as it is spelt; an error if there is no such schema. */
  public String requireSchema(Name schema) {
    return spelling(schema.text())
        .orElseThrow(
            () ->
                schema.error(
                    SqlState.UNKNOWN_OBJECT,
                    "Unknown schema '%s'%s"
                        .formatted(schema.text(), Names.suggestion(schema.text(), schemaNames()))));
  }

  /** The source of a schema; an error if there is no such schema. */
  public Source source(String schema) {
    return schema(requireSchema(new Name(schema, 0, 0))).orElseThrow();
  }

  private Optional<String> spelling(String schema) {
    return Names.find(schema, SchemaNames.BUILT_IN)
        .or(() -> definitions.spelling(ObjectKind.SOURCE, schema).filter(guard.author()::sees));
  }

  private Source open(String schema) {
    if (schema.equals(SchemaNames.MAIN)) {
      return definitions.tables();
    }
    reads().markVolatile();
    Optional<Source> virtual = environment.virtualSchema(schema, withAuthor(rights()));
    if (virtual.isPresent() || schema.equals(SchemaNames.FILES)) {
      return virtual.orElseGet(() -> folder(rights()));
    }
    boolean confined = rights().ofOwner(Securable.source(schema)).isConfined();
    return sources().get(schema, definitions.source(schema).orElseThrow(), definitions, confined);
  }

  private Source folder(Rights reader) {
    reads().markVolatile();
    return sources().get(SchemaNames.FILES, FOLDER, definitions, reader.isConfined());
  }

  /** The planner asks this first about every name, so it also records the name as read. */
  @Override
  public Optional<Query> view(String schema, String name) {
    if (!isMain(schema)) {
      return Optional.empty();
    }
    reads().add(name);
    definitions.spelling(ObjectKind.VIEW, name).ifPresent(diagnostics::recordView);
    return definitions.view(name).map(ObjectDefinition.View::query);
  }

  @Override
  public List<String> viewNames(String schema) {
    return isMain(schema) ? definitions.names(ObjectKind.VIEW) : List.of();
  }

  @Override
  public Optional<Table> model(String schema, String name) {
    return isMain(schema) ? models().findForQuery(name).map(Table.class::cast) : Optional.empty();
  }

  @Override
  public List<String> modelNames(String schema) {
    return isMain(schema)
        ? Plans.concat(definitions.names(ObjectKind.CUBE), definitions.names(ObjectKind.ROLLUP))
        : List.of();
  }

  private static boolean isMain(String schema) {
    return schema.equalsIgnoreCase(SchemaNames.MAIN);
  }

  @Override
  public List<TableFunction> tableFunctions() {
    return Plans.concat(folder(guard.author()).tableFunctions(), List.of(new NativeQuery(this)));
  }

  @Override
  public Optional<Query> tableMacro(String name, List<Expr.Literal> arguments) {
    return lookups.macros.expand(
        name, arguments, guard.author(), () -> environment.expand(name, arguments, this));
  }

  @Override
  public void run(Plan plan, Consumer<Batch> rows) {
    reads().add(plan);
    environment.run(plan, rows, this);
  }
}
