package io.cuboid.database.security;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.type.Names;

/** A table, view, cube or report as rights name it, in lower case. */
public record Securable(String schema, String name) {
  public static Securable of(String schema, String name) {
    return new Securable(Names.key(schema), Names.key(name));
  }

  public static Securable inMain(String name) {
    return of(SchemaNames.MAIN, name);
  }

  public static Securable source(String name) {
    return of(name, "");
  }

  static Securable report(String name) {
    return of(ObjectDefinition.Report.SCHEMA, name);
  }

  /** What a name means in a query. A rollup stands for its cube or table, whose rules it obeys. */
  public static Securable of(QualifiedName written, CatalogSnapshot definitions) {

    Securable named = exactly(written, definitions);
    return named.is(ObjectKind.ROLLUP, definitions)
        ? exactly(definitions.rollup(named.name).target(), definitions)
        : named;
  }

  public static Securable exactly(QualifiedName written, CatalogSnapshot definitions) {
    QualifiedName name = definitions.resolve(written);
    String schema = name.schema().orElseThrow().key();
    return new Securable(
        schema, AccessRules.in(definitions).stored().key(name.name().text(), schema));
  }

  public boolean is(ObjectKind kind, CatalogSnapshot definitions) {
    return schema.equals(SchemaNames.MAIN) && definitions.spelling(kind, name).isPresent();
  }

  @JsonIgnore
  public boolean isReport() {
    return schema.equals(ObjectDefinition.Report.SCHEMA);
  }

  public QualifiedName qualified() {
    return QualifiedName.of(schema, name);
  }

  @Override
  public String toString() {
    return isReport() ? "the report '" + name + "'" : schema + "." + name;
  }
}
