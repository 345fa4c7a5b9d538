package io.cuboid.database.system;

import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.database.planning.Relations.Relation;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.Securable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The SQL standard's tables of schemas, tables, views and columns. The first column of each is NULL
 * since, as JDBC's metadata also says, there are no catalogs.
 */
public record InformationSchema(StatementCatalog catalog) {
  private static final String OF_TABLE =
      "table_catalog, table_schema NOT NULL, table_name NOT NULL, ";

  public SystemTableSource source() {
    return new SystemTableSource(
        SchemaNames.INFORMATION_SCHEMA,
        List.of(
            new SystemTable("schemata", "catalog_name, schema_name NOT NULL", all -> schemata()),
            new SystemTable("tables", OF_TABLE + "table_type NOT NULL", this::tables),
            new SystemTable("views", OF_TABLE + "view_definition NOT NULL", all -> views()),
            new SystemTable(
                "columns",
                OF_TABLE
                    + "column_name NOT NULL, ordinal_position INTEGER NOT NULL, column_default, "
                    + "is_nullable NOT NULL, data_type NOT NULL, character_maximum_length INTEGER, "
                    + "numeric_precision INTEGER, numeric_scale INTEGER",
                this::columns)));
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
    return catalog.viewNames(SchemaNames.MAIN).stream()
        .filter(name -> catalog.rights().controls(Securable.inMain(name)))
        .map(
            name ->
                Row.of(
                    null,
                    SchemaNames.MAIN,
                    name,
                    catalog.definitions().view(name).orElseThrow().text()));
  }

  private Stream<Row> columns(SystemTable.NameFilter filter) {
    SchemaWalk walk = new SchemaWalk(catalog, filter);
    return walk.relations(catalog.schemaNames())
        .flatMap(relation -> columns(relation, walk.columns(relation)));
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
