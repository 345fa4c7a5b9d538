package io.cuboid.database.security;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.type.Names;

/** A table, view, cube or report as rights name it, in lower case. */
public record Securable(String schema, String name) {
  public static Securable of(String schema, String name) {
    return new Securable(Names.key(schema), Names.key(name));
  }

  static Securable source(String name) {
    return of(name, "");
  }

  static Securable report(String name) {
    return of(ObjectDefinition.Report.SCHEMA, name);
  }

  /** What a name means in a query. A rollup stands for its cube or table, whose rules it obeys. */
  public static Securable of(QualifiedName written, StatementCatalog catalog) {
    CatalogSnapshot definitions = catalog.definitions();
    Securable named = exactly(written, catalog);
    return named.is(ObjectKind.ROLLUP, definitions)
        ? exactly(definitions.rollup(named.name).target(), catalog)
        : named;
  }

  public static Securable exactly(QualifiedName written, StatementCatalog catalog) {
    QualifiedName name = catalog.definitions().resolve(written);
    String schema = name.schema().orElseThrow().key();
    return new Securable(
        schema, catalog.security().rights().rules().key(name.name().text(), schema));
  }

  public boolean is(ObjectKind kind, CatalogSnapshot definitions) {
    return schema.equals(StatementCatalog.MAIN) && definitions.spelling(kind, name).isPresent();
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
