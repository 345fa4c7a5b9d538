package io.cuboid.database.system;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.segment.ColumnSummary;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.ReportVersion;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.database.execution.QueryRegistry;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.security.ReportRights;
import io.cuboid.database.security.Securable;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The schema {@code system}. To add a table, list it in {@link #source}. */
public record SystemSchema(StatementContext context) {
  public SystemTableSource source() {
    List<SystemTable> tables =
        new ArrayList<>(List.of(settings(), tables(), columns(), reports(), queries()));
    tables.addAll(new CubeSystemTables(context.catalog()).all());
    tables.addAll(
        new AccessSystemTables(context.rights(), context.definitions(), context.services().audit())
            .all());
    tables.add(forAdmins(FilesSystemTable.of(context.catalog())));
    new MaintenanceSystemTables(context).all().forEach(table -> tables.add(forAdmins(table)));
    return new SystemTableSource(SchemaNames.SYSTEM, tables);
  }

  /** Sizes and errors tell of rows that a user may not see. */
  private SystemTable forAdmins(SystemTable table) {
    return context.rights().isAdmin()
        ? table
        : new SystemTable(table.name(), table.columns(), filter -> Stream.empty());
  }

  private SystemTable settings() {
    Map<String, String> settings = new TreeMap<>(context.settings());
    settings.put(CatalogSnapshot.TIME_ZONE, context.definitions().zone().getId());
    return new SystemTable(
        "settings",
        SystemTable.texts("name", "value"),
        filter -> settings.entrySet().stream().map(each -> Row.of(each.getKey(), each.getValue())));
  }

  private SystemTable tables() {
    return new SystemTable(
        "tables",
        "table_name NOT NULL, rows BIGINT NOT NULL, deleted_rows BIGINT NOT NULL, segments BIGINT NOT NULL, bytes BIGINT NOT NULL",
        filter -> stored(filter).map(SystemSchema::table));
  }

  private static Row table(StoredTable table) {
    return Row.of(
        table.name(),
        table.rows(),
        table.deletedRows(),
        (long) table.segmentCount(),
        table.bytes());
  }

  private SystemTable columns() {
    return new SystemTable(
        "columns",
        "table_name NOT NULL, column_name NOT NULL, type NOT NULL, bytes BIGINT NOT NULL, encodings NOT NULL",
        filter ->
            stored(filter)
                .flatMap(
                    table ->
                        IntStream.range(0, table.columns().size())
                            .mapToObj(field -> column(table, field))));
  }

  private static Row column(StoredTable table, int field) {
    Column column = table.columns().get(field);
    ColumnSummary summary = table.summary(field);
    return Row.of(
        table.name(),
        column.name(),
        column.type().toString(),
        summary.bytes(),
        String.join(", ", summary.encodings()));
  }

  private Stream<StoredTable> stored(SystemTable.NameFilter filter) {
    Snapshot snapshot = context.definitions().tables();
    return snapshot.tableNames().stream()
        .filter(name -> context.rights().controls(Securable.inMain(name)))
        .filter(name -> filter.test("table_name", name))
        .flatMap(name -> snapshot.storedTable(name).stream());
  }

  private SystemTable reports() {
    ReportRights rights = new ReportRights(context.rights(), context.definitions());
    return new SystemTable(
        "reports",
        "name, owner, access, version, definition",
        filter ->
            context.definitions().names(ObjectKind.REPORT).stream()
                .filter(name -> rights.access(name) != ReportRights.Access.NONE)
                .filter(name -> filter.test("name", name))
                .map(name -> report(name, rights)));
  }

  private Row report(String name, ReportRights rights) {
    ObjectDefinition report =
        context.definitions().definition(ObjectKind.REPORT, name).orElseThrow();
    String json = ((ObjectDefinition.Report) report).json();
    String access = Names.key(rights.access(name).name());
    return Row.of(name, rights.owner(name).orElse(null), access, ReportVersion.of(json), json);
  }

  private SystemTable queries() {
    return new SystemTable(
        "queries",
        "id BIGINT, user_name, client, started_at TIMESTAMP, millis BIGINT, state, sql",
        filter -> context.services().queries().visibleTo(context.rights()).map(this::query));
  }

  private Row query(QueryRegistry.Entry entry) {
    QueryRegistry.Running statement = entry.statement();
    Instant started = entry.started().truncatedTo(ChronoUnit.MILLIS);
    return Row.of(
        entry.id(),
        statement.login().user(),
        statement.login().client(),
        LocalDateTime.ofInstant(started, context.definitions().zone()),
        Duration.between(entry.started(), Instant.now()).toMillis(),
        statement.state(),
        statement.sql());
  }
}
