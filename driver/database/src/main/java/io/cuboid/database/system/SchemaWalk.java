package io.cuboid.database.system;

import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.planning.StatementCatalog.Relation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One listing's walk through the schemas. It passes over a source that is down, a bad file and a
 * broken view with a warning, unless the query asks for just that one.
 */
final class SchemaWalk {
  static final String SCHEMA = "table_schema";
  static final String TABLE = "table_name";

  private final StatementCatalog schemas;
  private final SystemTable.Wanted wanted;

  /** Sources that went down after their tables were listed. Each try could wait out a time-out. */
  private final Set<String> unreachable = new HashSet<>();

  SchemaWalk(StatementCatalog schemas, SystemTable.Wanted wanted) {
    this.schemas = schemas;
    this.wanted = wanted;
  }

  /** The wanted tables and views of some schemas. */
  Stream<Relation> relations(List<String> schemaNames) {
    return schemaNames.stream()
        .filter(schema -> wanted.test(SCHEMA, schema))
        .flatMap(schema -> relations(schema).stream())
        .filter(relation -> wanted.test(TABLE, relation.name()));
  }

  /** None if the relation is passed over. */
  List<Column> columns(Relation relation) {
    String schema = relation.schema();
    if (unreachable.contains(schema)) {
      return List.of();
    }
    try {
      return schemas.columns(schema, relation.name());
    } catch (CuboidException e) {
      if (wanted.names(TABLE, relation.name())) {
        throw e;
      }
      if (e.state() == SqlState.SOURCE_UNREACHABLE && !StatementCatalog.BUILT_IN.contains(schema)) {
        passOver(schema, e);
        unreachable.add(schema);
      } else {
        schemas.leaveOut(schema + "." + relation.name(), e);
      }
      return List.of();
    }
  }

  private List<Relation> relations(String schema) {
    try {
      return schemas.relations(schema);
    } catch (CuboidException e) {
      passOver(schema, e);
      return List.of();
    }
  }

  private void passOver(String schema, CuboidException failure) {
    if (wanted.names(SCHEMA, schema)) {
      throw failure;
    }
    schemas.leaveOut(schema, failure);
  }
}
