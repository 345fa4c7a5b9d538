package io.cuboid.database.planning;

import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists and describes the tables, views, cubes and rollups that a statement's user may see. */
public record Relations(StatementCatalog catalog) {
  /** A table or view, with its type as JDBC names it. */
  public record Relation(String schema, String name, String type) {}

  /** In name order. */
  public List<Relation> list(String schemaName) {
    String schema = catalog.requireSchema(new Name(schemaName, 0, 0));
    List<String> tables = catalog.schema(schema).orElseThrow().tableNames();
    String type = SchemaNames.isSystem(schema) ? "SYSTEM TABLE" : "TABLE";
    return Stream.concat(
            Plans.concat(tables, catalog.modelNames(schema)).stream()
                .map(name -> new Relation(schema, name, type)),
            catalog.viewNames(schema).stream().map(name -> new Relation(schema, name, "VIEW")))
        .filter(relation -> catalog.guard().lists(schema, relation.name()))
        .sorted(Comparator.comparing(Relation::name, String.CASE_INSENSITIVE_ORDER))
        .toList();
  }

  /** Those of the table or view that a name means in a query. A table's keep their NOT NULL. */
  public List<Column> columns(QualifiedName relation) {
    catalog.guard().admitDescribing(relation);
    String name = relation.name().text();
    for (String schema :
        relation.schema().map(catalog::requireSchema).map(List::of).orElse(catalog.searchPath())) {
      if (catalog.view(schema, name).isPresent()) {
        break;
      }
      Optional<Table> table = table(schema, name);
      if (table.isPresent()) {
        return catalog.guard().fields(schema, name, table.get()).stream()
            .map(table.get().columns()::get)
            .toList();
      }
    }
    return catalog
        .diagnostics()
        .namingBrokenViews(
            catalog, () -> catalog.planner().prepare(relation.selectAll()).columns());
  }

  public List<Column> columns(String schema, String relation) {
    return columns(QualifiedName.of(schema, relation));
  }

  /** A table, a cube or a rollup, with all its columns. */
  public Optional<Table> table(String schema, String name) {
    try {
      return catalog
          .model(schema, name)
          .<Table>flatMap(found -> catalog.models().find(name))
          .or(() -> catalog.schema(schema).flatMap(source -> source.table(name)));
    } catch (CuboidException e) {
      throw catalog.guard().discreet(e);
    }
  }

  /** Whether the tables of a schema, spelt as it is listed, are files. */
  public boolean holdsFiles(String schema) {
    return schema.equals(SchemaNames.FILES)
        || catalog
            .definitions()
            .source(schema)
            .flatMap(source -> catalog.sources().fileFormat(source.type().key()))
            .isPresent();
  }
}
