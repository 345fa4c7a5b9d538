package io.cuboid.database.catalog;

import static io.cuboid.database.catalog.Browsing.SCHEMA;
import static io.cuboid.database.catalog.Browsing.TABLE;
import static io.cuboid.database.catalog.Listing.texts;

import io.cuboid.database.catalog.Listing.Row;
import io.cuboid.database.catalog.Schemas.Relation;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The SQL standard's listings of schemas, tables, views and columns. */
final class InformationSchema {
  static final String NAME = "information_schema";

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

  private final Schemas schemas;

  private InformationSchema(Schemas schemas) {
    this.schemas = schemas;
  }

  static Listings of(Schemas schemas) {
    InformationSchema about = new InformationSchema(schemas);
    return new Listings(
        NAME,
        List.of(
            new Listing(
                "schemata", inCatalog("catalog_name", "schema_name"), all -> about.schemata()),
            new Listing(
                "tables", inCatalog("table_catalog", SCHEMA, TABLE, "table_type"), about::tables),
            new Listing(
                "views",
                inCatalog("table_catalog", SCHEMA, TABLE, "view_definition"),
                all -> about.views()),
            new Listing("columns", COLUMNS, about::columns)));
  }

  /** The first column is always NULL: as JDBC's metadata also says, there are no catalogs. */
  private static List<Column> inCatalog(String catalog, String... others) {
    return Stream.concat(Stream.of(new Column(catalog, Type.VARCHAR)), texts(others).stream())
        .toList();
  }

  private Stream<Row> schemata() {
    return schemas.schemaNames().stream().map(schema -> Row.of(null, schema));
  }

  private Stream<Row> tables(Listing.Wanted wanted) {
    return new Browsing(schemas, wanted)
        .relations(schemas.schemaNames())
        .map(
            relation -> {
              String type = relation.type().equals("TABLE") ? "BASE TABLE" : relation.type();
              return Row.of(null, relation.schema(), relation.name(), type);
            });
  }

  private Stream<Row> views() {
    return schemas.viewNames(Schemas.MAIN).stream()
        .filter(schemas.asker().rights()::controls)
        .map(
            name -> {
              ObjectDefinition view =
                  schemas.definitions().blueprint(ObjectKind.VIEW, name).orElseThrow();
              return Row.of(null, Schemas.MAIN, name, ((ObjectDefinition.View) view).text());
            });
  }

  private Stream<Row> columns(Listing.Wanted wanted) {
    Browsing browsing = new Browsing(schemas, wanted);
    return browsing
        .relations(schemas.schemaNames())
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
