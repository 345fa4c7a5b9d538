package io.cuboid.database.system;

import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.planning.Relations.Relation;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One system table's walk through the schemas. It skips a source that is down, a bad file and a
 * broken view with a warning, unless the query asks for just that one.
 */
final class SchemaWalk {
  static final String SCHEMA = "table_schema";
  static final String TABLE = "table_name";

  private final StatementCatalog catalog;
  private final SystemTable.NameFilter filter;

  /** Sources that went down after their tables were listed. Each try could wait out a time-out. */
  private final Set<String> unreachable = new HashSet<>();

  SchemaWalk(StatementCatalog catalog, SystemTable.NameFilter filter) {
    this.catalog = catalog;
    this.filter = filter;
  }

  /** The wanted tables and views of some schemas. */
  Stream<Relation> relations(List<String> schemaNames) {
    return schemaNames.stream()
        .filter(schema -> filter.test(SCHEMA, schema))
        .flatMap(schema -> relations(schema).stream())
        .filter(relation -> filter.test(TABLE, relation.name()));
  }

  /** None if the relation is skipped. */
  List<Column> columns(Relation relation) {
    String schema = relation.schema();
    if (unreachable.contains(schema)) {
      return List.of();
    }
    try {
      return catalog.relations().columns(schema, relation.name());
    } catch (CuboidException e) {
      if (filter.names(TABLE, relation.name())) {
        throw e;
      }
      if (e.state() == SqlState.SOURCE_UNREACHABLE && !SchemaNames.BUILT_IN.contains(schema)) {
        skipSchema(schema, e);
        unreachable.add(schema);
      } else {
        catalog.diagnostics().leaveOut(schema + "." + relation.name(), e);
      }
      return List.of();
    }
  }

  private List<Relation> relations(String schema) {
    try {
      return catalog.relations().list(schema);
    } catch (CuboidException e) {
      skipSchema(schema, e);
      return List.of();
    }
  }

  private void skipSchema(String schema, CuboidException failure) {
    if (filter.names(SCHEMA, schema)) {
      throw failure;
    }
    catalog.diagnostics().leaveOut(schema, failure);
  }
}
