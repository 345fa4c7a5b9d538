package io.cuboid.database.planning;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SourcePool;
import io.cuboid.database.execution.QueryRegistry;
import io.cuboid.database.security.AuditLog;
import io.cuboid.database.security.Rights;
import io.cuboid.database.security.SecurityContext;
import io.cuboid.database.system.InformationSchema;
import io.cuboid.database.system.SystemSchema;
import io.cuboid.database.system.SystemTableSource;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PlanningData;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.TableFunction;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.vector.Batch;
import io.cuboid.wide.WideTables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schemas as one statement sees them: over one snapshot, with one instance of each source. */
public final class StatementCatalog implements Catalog, PlanningData {
  public static final String MAIN = "main";
  public static final String FILES = "files";
  public static final String SYSTEM = "system";

  /** Where the query within an UPDATE or DELETE finds its table. No listing shows it. */
  public static final String CHANGING = "$changing";

  public static final List<String> BUILT_IN = List.of(MAIN, FILES, SYSTEM, InformationSchema.NAME);

  private static final ObjectDefinition.Source FOLDER =
      new ObjectDefinition.Source(new Name("csv", 0, 0), Map.of("path", "."));

  /**
   * What a session adds to a snapshot.
   *
   * @param hasFolder false for a temporary database, whose schema {@code files} is empty
   * @param settings the session's, by name
   */
  public record Setup(
      SourcePool sources,
      RollupUsage usage,
      QueryRegistry queries,
      AuditLog audit,
      WideTables wideTables,
      ReadSet reads,
      boolean hasFolder,
      Map<String, String> settings,
      Function<StatementCatalog, Planner> planners,
      TableMacros.Expander macros,
      Function<StatementCatalog, BiConsumer<Plan, Consumer<Batch>>> runners) {}

  /** A table or view, with its type as JDBC names it. */
  public record Relation(String schema, String name, String type) {}

  private final CatalogSnapshot definitions;
  private final Setup setup;
  private final CopyOnWriteArrayList<String> viewsUsed;
  private final CopyOnWriteArrayList<String> warnings;
  private final Map<String, Source> seen;
  private final TableMacros macros;
  private final InheritedRestrictions derivedColumns;
  private final BoundModels models;
  private final StoredRollups rollups;
  private final ReadGuard guard;
  private final boolean usesRollups;
  private @Nullable StatementCatalog asAdmin;

  public StatementCatalog(CatalogSnapshot definitions, Setup setup, SecurityContext security) {
    this(
        definitions,
        setup,
        security,
        security.rights(),
        true,
        new CopyOnWriteArrayList<>(),
        new CopyOnWriteArrayList<>());
  }

  private StatementCatalog(
      CatalogSnapshot definitions,
      Setup setup,
      SecurityContext security,
      Rights author,
      boolean usesRollups,
      CopyOnWriteArrayList<String> viewsUsed,
      CopyOnWriteArrayList<String> warnings) {
    this.warnings = warnings;
    this.viewsUsed = viewsUsed;
    this.definitions = definitions;
    this.setup = setup;
    this.usesRollups = usesRollups;
    seen = new ConcurrentHashMap<>();
    macros = new TableMacros();
    derivedColumns = new InheritedRestrictions();
    guard = new ReadGuard(this, author, security);
    models = new BoundModels(this);
    rollups = new StoredRollups(this, usesRollups);
  }

  private StatementCatalog(StatementCatalog same, Rights author) {
    definitions = same.definitions;
    setup = same.setup;
    usesRollups = same.usesRollups;
    viewsUsed = same.viewsUsed;
    warnings = same.warnings;
    seen = same.seen;
    macros = same.macros;
    derivedColumns = same.derivedColumns;
    models = same.models;
    rollups = same.rollups;
    guard = new ReadGuard(this, author, same.security());
  }

  /** The same for text that reads with other grants than those of the user who asks. */
  StatementCatalog withAuthor(Rights author) {
    return new StatementCatalog(this, author);
  }

  @Override
  public StatementCatalog insideView(String name) {
    return withAuthor(security().rights().ofCreator(name));
  }

  /** These as an admin sees them, for what Cuboid does by itself. */
  public synchronized StatementCatalog asAdmin() {
    Rights admin = security().rights().asAdmin();
    if (security().rights().isAdmin()) {
      return withAuthor(admin);
    }
    if (asAdmin == null) {
      asAdmin =
          new StatementCatalog(
              definitions,
              setup,
              new SecurityContext(admin),
              admin,
              usesRollups,
              new CopyOnWriteArrayList<>(),
              new CopyOnWriteArrayList<>());
    }
    return asAdmin;
  }

  /** The same session's schemas over other definitions. */
  public StatementCatalog over(CatalogSnapshot others) {
    return new StatementCatalog(
        others, setup, security(), guard.author(), true, viewsUsed, warnings);
  }

  /** These, with a rollup answering only the queries that name it. */
  public StatementCatalog withoutRollups() {
    return new StatementCatalog(
        definitions, setup, security(), guard.author(), false, viewsUsed, warnings);
  }

  /** These with {@code table} as the one table of {@link #CHANGING}. */
  public StatementCatalog changing(StoredTable table) {
    StatementCatalog with = over(definitions);
    with.seen.put(CHANGING, new DmlTargetSchema(table));
    return with;
  }

  /** Whether a name is that of the table which the statement changes. */
  public boolean isChanging(String schema, String name) {
    return schema.equals(CHANGING)
        && schema(schema).flatMap(source -> source.table(name)).isPresent();
  }

  /** Whether a schema's tables are about the database itself. Each shows a user what is theirs. */
  public boolean isSystem(String schema) {
    return schema.equalsIgnoreCase(SYSTEM) || schema.equalsIgnoreCase(InformationSchema.NAME);
  }

  @Override
  public ReadGuard guard() {
    return guard;
  }

  public InheritedRestrictions derivedColumns() {
    return derivedColumns;
  }

  public SecurityContext security() {
    return guard.security();
  }

  public QueryRegistry queries() {
    return setup.queries();
  }

  public WideTables wideTables() {
    return setup.wideTables();
  }

  public void warn(String warning) {
    warnings.addIfAbsent(warning);
  }

  public CatalogSnapshot definitions() {
    return definitions;
  }

  public SourcePool sources() {
    return setup.sources();
  }

  public ReadSet reads() {
    return setup.reads();
  }

  /** The session's, by name. */
  public Map<String, String> settings() {
    return setup.settings();
  }

  public RollupUsage usage() {
    return setup.usage();
  }

  public BoundModels models() {
    return models;
  }

  public Planner planner() {
    return setup.planners().apply(this);
  }

  /** What listings have left out so far. They are made while a query runs, so this may grow. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  public void leaveOut(String name, CuboidException failure) {
    Cancellation.current().check();
    warn(name + " is left out of the listing: " + failure.getMessage());
  }

  /** Whether the tables of a schema, spelt as it is listed, are files. */
  public boolean holdsFiles(String schema) {
    return schema.equals(FILES)
        || definitions
            .blueprint(ObjectKind.SOURCE, schema)
            .flatMap(
                source -> sources().fileFormat(((ObjectDefinition.Source) source).type().key()))
            .isPresent();
  }

  @Override
  public List<String> schemaNames() {
    return Stream.concat(BUILT_IN.stream(), definitions.names(ObjectKind.SOURCE).stream())
        .filter(guard.author()::sees)
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .toList();
  }

  @Override
  public Optional<Source> schema(String name) {
    if (name.equals(CHANGING)) {
      return Optional.ofNullable(seen.get(name));
    }
    return Names.find(name, schemaNames()).map(found -> seen.computeIfAbsent(found, this::open));
  }

  @Override
  public List<String> searchPath() {
    return List.of(MAIN, FILES);
  }

  @Override
  public Optional<Query> view(String schema, String name) {
    if (!schema.equalsIgnoreCase(MAIN)) {
      return Optional.empty();
    }
    definitions.spelling(ObjectKind.VIEW, name).ifPresent(viewsUsed::addIfAbsent);
    return definitions
        .blueprint(ObjectKind.VIEW, name)
        .map(view -> ((ObjectDefinition.View) view).query());
  }

  @Override
  public List<String> viewNames(String schema) {
    return schema.equalsIgnoreCase(MAIN) ? definitions.names(ObjectKind.VIEW) : List.of();
  }

  @Override
  public Optional<Table> model(String schema, String name) {
    return schema.equalsIgnoreCase(MAIN)
        ? models.findForQuery(name).map(Table.class::cast)
        : Optional.empty();
  }

  @Override
  public List<String> modelNames(String schema) {
    return schema.equalsIgnoreCase(MAIN)
        ? Plans.concat(definitions.names(ObjectKind.CUBE), definitions.names(ObjectKind.ROLLUP))
        : List.of();
  }

  @Override
  public StoredRollups rollups() {
    return rollups;
  }

  @Override
  public void run(Plan plan, Consumer<Batch> rows) {
    reads().consider(plan);
    setup.runners().apply(this).accept(plan, rows);
  }

  @Override
  public List<TableFunction> tableFunctions() {
    return Stream.concat(
            folder(guard.author()).tableFunctions().stream(), Stream.of(new NativeQuery(this)))
        .toList();
  }

  @Override
  public Optional<Query> tableMacro(String name, List<Expr.Literal> arguments) {
    return macros.expand(name, arguments, this, setup.macros());
  }

  /** A schema's name as it is spelt; an error if there is no such schema. */
  public String require(Name schema) {
    return Names.find(schema.text(), schemaNames())
        .orElseThrow(
            () ->
                schema.error(
                    SqlState.UNKNOWN_OBJECT,
                    "Unknown schema '%s'%s"
                        .formatted(schema.text(), Names.suggestion(schema.text(), schemaNames()))));
  }

  /** The source of a schema; an error if there is no such schema. */
  public Source source(Name schema) {
    return schema(require(schema)).orElseThrow();
  }

  /** In name order. */
  public List<Relation> relations(String schemaName) {
    String schema = require(new Name(schemaName, 0, 0));
    Source source = schema(schema).orElseThrow();
    String type = source instanceof SystemTableSource ? "SYSTEM TABLE" : "TABLE";
    return Stream.concat(
            Plans.concat(source.tableNames(), modelNames(schema)).stream()
                .map(name -> new Relation(schema, name, type)),
            viewNames(schema).stream().map(name -> new Relation(schema, name, "VIEW")))
        .filter(relation -> guard.lists(schema, relation.name()))
        .sorted(Comparator.comparing(Relation::name, String.CASE_INSENSITIVE_ORDER))
        .toList();
  }

  /** The table or view that a name means in a query. A table's columns keep their NOT NULL. */
  public List<Column> columns(QualifiedName relation) {
    guard.admitDescribing(relation);
    String name = relation.name().text();
    for (String schema : relation.schema().map(this::require).map(List::of).orElse(searchPath())) {
      if (view(schema, name).isPresent()) {
        break;
      }
      Optional<Table> table = table(schema, name);
      if (table.isPresent()) {
        return guard.fields(schema, name, table.get()).stream()
            .map(table.get().columns()::get)
            .toList();
      }
    }
    return blamingViews(() -> planner().prepare(relation.selectAll()).columns());
  }

  /** A table, a cube or a rollup, with all its columns. */
  public Optional<Table> table(String schema, String name) {
    try {
      return model(schema, name)
          .<Table>flatMap(found -> models.find(name))
          .or(() -> schema(schema).flatMap(source -> source.table(name)));
    } catch (CuboidException e) {
      throw guard.discreet(e);
    }
  }

  public List<Column> columns(String schema, String relation) {
    return columns(QualifiedName.of(schema, relation));
  }

  /**
   * Does some planning. If that fails because a view has lost what it reads, the error names the
   * view, since its line and column are then in text that the user did not send.
   */
  public <T> T blamingViews(Supplier<T> planning) {
    try {
      return planning.get();
    } catch (CuboidException e) {
      if (e.state().code().startsWith("42")) {
        // A view is looked up before those that it reads, and the innermost is at fault.
        List<String> innermostFirst = new ArrayList<>(viewsUsed);
        Collections.reverse(innermostFirst);
        innermostFirst.forEach(this::checkView);
      }
      throw e;
    }
  }

  private void checkView(String name) {
    try {
      view(MAIN, name).ifPresent(insideView(name).planner()::prepare);
    } catch (CuboidException e) {
      throw e.state()
          .error(
              "The view '" + name + "' no longer works. In its definition: " + e.getMessage(), e);
    }
  }

  private Source open(String schema) {
    if (!schema.equals(MAIN)) {
      reads().note();
    }
    return switch (schema) {
      case MAIN -> definitions.tables();
      case FILES ->
          setup.hasFolder() ? folder(security().rights()) : new SystemTableSource(FILES, List.of());
      case SYSTEM -> SystemSchema.of(withAuthor(security().rights()), setup);
      case InformationSchema.NAME -> InformationSchema.of(withAuthor(security().rights()));
      default -> {
        ObjectDefinition source = definitions.blueprint(ObjectKind.SOURCE, schema).orElseThrow();
        yield sources()
            .get(
                schema,
                (ObjectDefinition.Source) source,
                definitions,
                security().rights().ofSourceCreator(schema));
      }
    };
  }

  private Source folder(Rights rights) {
    reads().note();
    return sources().get(FILES, FOLDER, definitions, rights);
  }
}
