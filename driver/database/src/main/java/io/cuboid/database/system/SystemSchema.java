package io.cuboid.database.system;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.segment.ColumnSummary;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.ReportRights;
import io.cuboid.database.security.Rights;
import io.cuboid.database.statement.WideTableHandler;
import io.cuboid.database.system.SystemTable.Row;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The schema {@code system}: Cuboid's own listings. */
public final class SystemSchema {
  private static final String TABLE_NAME = "table_name";

  private SystemSchema() {}

  public static SystemTableSource of(StatementCatalog catalog, StatementCatalog.Setup setup) {
    CatalogSnapshot definitions = catalog.definitions();
    Rights rights = catalog.security().rights();
    return new SystemTableSource(
        StatementCatalog.SYSTEM,
        Stream.of(
                List.of(
                    settings(definitions, setup.settings()),
                    tables(definitions, rights),
                    columns(definitions, rights),
                    forAdmins(FilesSystemTable.of(catalog), rights),
                    forAdmins(RollupsSystemTable.of(catalog), rights),
                    new ReportRights(rights, definitions).listing(),
                    setup.queries().listing(rights, definitions.zone())),
                new CubeSystemTables(catalog).all(),
                WideTableHandler.listings(catalog).stream()
                    .map(listing -> forAdmins(listing, rights))
                    .toList(),
                new AccessSystemTables(rights, definitions, setup.audit()).all())
            .flatMap(List::stream)
            .toList());
  }

  /** Sizes and errors tell of rows that a user may not see. */
  private static SystemTable forAdmins(SystemTable listing, Rights rights) {
    return rights.isAdmin()
        ? listing
        : new SystemTable(listing.name(), listing.columns(), filter -> Stream.empty());
  }

  private static SystemTable settings(
      CatalogSnapshot definitions, Map<String, String> sessionSettings) {
    Map<String, String> settings = new TreeMap<>(sessionSettings);
    settings.put(CatalogSnapshot.TIME_ZONE, definitions.zone().getId());
    return new SystemTable(
        "settings",
        SystemTable.texts("name", "value"),
        filter -> settings.entrySet().stream().map(each -> Row.of(each.getKey(), each.getValue())));
  }

  private static SystemTable tables(CatalogSnapshot definitions, Rights rights) {
    return new SystemTable(
        "tables",
        List.of(
            text(TABLE_NAME),
            count("rows"),
            count("deleted_rows"),
            count("segments"),
            count("bytes")),
        filter ->
            stored(definitions, rights, filter)
                .map(
                    table ->
                        Row.of(
                            table.name(),
                            table.rows(),
                            table.deletedRows(),
                            (long) table.segmentCount(),
                            table.bytes())));
  }

  private static SystemTable columns(CatalogSnapshot definitions, Rights rights) {
    return new SystemTable(
        "columns",
        List.of(
            text(TABLE_NAME), text("column_name"), text("type"), count("bytes"), text("encodings")),
        filter ->
            stored(definitions, rights, filter)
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

  private static Stream<StoredTable> stored(
      CatalogSnapshot definitions, Rights rights, SystemTable.NameFilter filter) {
    return definitions.tables().tableNames().stream()
        .filter(name -> rights.controls(name) && filter.test(TABLE_NAME, name))
        .flatMap(name -> definitions.tables().storedTable(name).stream());
  }

  private static Column text(String name) {
    return new Column(name, Type.VARCHAR, false);
  }

  private static Column count(String name) {
    return new Column(name, Type.BIGINT, false);
  }
}
