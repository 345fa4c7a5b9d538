package io.cuboid.database.access;

import io.cuboid.database.catalog.Definitions;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.type.Names;

/** A table, view, cube or report as rights name it, in lower case. */
record Securable(String schema, String name) {
  static Securable of(String schema, String name) {
    return new Securable(Names.key(schema), Names.key(name));
  }

  static Securable source(String name) {
    return of(name, "");
  }

  static Securable report(String name) {
    return of(ObjectDefinition.Report.SCHEMA, name);
  }

  /** What a name means in a query. A rollup stands for its cube or table, whose rules it obeys. */
  static Securable of(QualifiedName written, Schemas schemas) {
    Definitions definitions = schemas.definitions();
    Securable named = exactly(written, schemas);
    return named.is(ObjectKind.ROLLUP, definitions)
        ? exactly(definitions.rollup(named.name).target(), schemas)
        : named;
  }

  static Securable exactly(QualifiedName written, Schemas schemas) {
    QualifiedName name = schemas.definitions().resolve(written);
    String schema = name.schema().orElseThrow().key();
    return new Securable(schema, schemas.asker().rights().rules().key(name.name().text(), schema));
  }

  boolean is(ObjectKind kind, Definitions definitions) {
    return schema.equals(Schemas.MAIN) && definitions.spelling(kind, name).isPresent();
  }

  boolean isReport() {
    return schema.equals(ObjectDefinition.Report.SCHEMA);
  }

  QualifiedName qualified() {
    return QualifiedName.of(schema, name);
  }

  @Override
  public String toString() {
    return isReport() ? "the report '" + name + "'" : schema + "." + name;
  }
}
