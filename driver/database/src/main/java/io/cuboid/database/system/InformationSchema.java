package io.cuboid.database.system;

import static io.cuboid.database.system.SchemaWalk.SCHEMA;
import static io.cuboid.database.system.SchemaWalk.TABLE;
import static io.cuboid.database.system.SystemTable.texts;

import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.planning.StatementCatalog.Relation;
import io.cuboid.database.system.SystemTable.Row;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The SQL standard's listings of schemas, tables, views and columns. */
public final class InformationSchema {
  public static final String NAME = "information_schema";

  private static final List<Column> COLUMNS =
      Stream.of(
              inCatalog("table_catalog", SCHEMA, TABLE, "column_name"),
              List.of(
                  new Column("ordinal_position", Type.INTEGER, false),
                  new Column("column_default", Type.VARCHAR)),
              texts("is_nullable", "data_type"),
              List.of(
                  new Column("character_maximum_length", Type.INTEGER),
                  new Column("numeric_precision", Type.INTEGER),
                  new Column("numeric_scale", Type.INTEGER)))
          .flatMap(List::stream)
          .toList();

  private final StatementCatalog catalog;

  private InformationSchema(StatementCatalog catalog) {
    this.catalog = catalog;
  }

  public static SystemTableSource of(StatementCatalog catalog) {
    InformationSchema about = new InformationSchema(catalog);
    return new SystemTableSource(
        NAME,
        List.of(
            new SystemTable(
                "schemata", inCatalog("catalog_name", "schema_name"), all -> about.schemata()),
            new SystemTable(
                "tables", inCatalog("table_catalog", SCHEMA, TABLE, "table_type"), about::tables),
            new SystemTable(
                "views",
                inCatalog("table_catalog", SCHEMA, TABLE, "view_definition"),
                all -> about.views()),
            new SystemTable("columns", COLUMNS, about::columns)));
  }

  /** The first column is always NULL: as JDBC's metadata also says, there are no catalogs. */
  private static List<Column> inCatalog(String first, String... others) {
    return Stream.concat(Stream.of(new Column(first, Type.VARCHAR)), texts(others).stream())
        .toList();
  }

  private Stream<Row> schemata() {
    return catalog.schemaNames().stream().map(schema -> Row.of(null, schema));
  }

  private Stream<Row> tables(SystemTable.NameFilter filter) {
    return new SchemaWalk(catalog, filter)
        .relations(catalog.schemaNames())
        .map(
            relation -> {
              String type = relation.type().equals("TABLE") ? "BASE TABLE" : relation.type();
              return Row.of(null, relation.schema(), relation.name(), type);
            });
  }

  private Stream<Row> views() {
    return catalog.viewNames(StatementCatalog.MAIN).stream()
        .filter(catalog.security().rights()::controls)
        .map(
            name -> {
              ObjectDefinition view =
                  catalog.definitions().blueprint(ObjectKind.VIEW, name).orElseThrow();
              return Row.of(
                  null, StatementCatalog.MAIN, name, ((ObjectDefinition.View) view).text());
            });
  }

  private Stream<Row> columns(SystemTable.NameFilter filter) {
    SchemaWalk browsing = new SchemaWalk(catalog, filter);
    return browsing
        .relations(catalog.schemaNames())
        .flatMap(relation -> columns(relation, browsing.columns(relation)));
  }

  private static Stream<Row> columns(Relation relation, List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            index -> {
              Column column = columns.get(index);
              Type type = column.type();
              return Row.of(
                  null,
                  relation.schema(),
                  relation.name(),
                  column.name(),
                  index + 1L,
                  null,
                  column.nullable() ? "YES" : "NO",
                  type.toString(),
                  null,
                  type.isExact() ? Long.valueOf(type.asDecimal().precision()) : null,
                  type.isExact() ? Long.valueOf(type.scale()) : null);
            });
  }
}
