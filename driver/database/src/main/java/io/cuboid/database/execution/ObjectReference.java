package io.cuboid.database.execution;

import io.cuboid.columnar.Snapshot;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.util.Optional;

/** The object that a statement makes, changes or shows, which need not exist. */
public record ObjectReference(ObjectKind kind, QualifiedName written, StatementCatalog catalog) {
  public ObjectReference {
    Name name = written.name();
    if (name.text().startsWith(Snapshot.INTERNAL)) {
      throw name.error(
          SqlState.SYNTAX_ERROR,
          "Names that start with " + Snapshot.INTERNAL + " are Cuboid's own");
    }
    if (written.schema().isPresent()) {
      if (!kind.isRelation()) {
        throw name.error(SqlState.SYNTAX_ERROR, "The name of a " + kind.noun() + " has no schema");
      }
      String schema = catalog.requireSchema(written.schema().get());
      if (!schema.equals(SchemaNames.MAIN)) {
        throw name.error(
            SqlState.INVALID_STATEMENT,
            "Cuboid only reads the schema " + schema + "; its own tables and views are in main");
      }
    }
  }

  /** A table, or the wide table of that name. */
  public static ObjectReference stored(QualifiedName written, StatementCatalog catalog) {
    ObjectReference table = new ObjectReference(ObjectKind.TABLE, written, catalog);
    return table
        .existingKind()
        .filter(ObjectKind::isStored)
        .map(kind -> new ObjectReference(kind, written, catalog))
        .orElse(table);
  }

  public String name() {
    return written.name().text();
  }

  /** The kind of the object that has this name now. */
  public Optional<ObjectKind> existingKind() {
    CatalogSnapshot definitions = catalog.definitions();
    return kind.isRelation()
        ? definitions.relation(name()).map(ObjectId::kind)
        : definitions.spelling(kind, name()).map(found -> kind);
  }

  /** The stored spelling, if the object exists. One of another kind is an error. */
  public Optional<String> find() {
    Optional<ObjectKind> existingKind = existingKind();
    if (existingKind.isPresent() && existingKind.get() != kind) {
      throw error(
          SqlState.INVALID_STATEMENT,
          "'%s' is a %s, not a %s".formatted(name(), existingKind.get().noun(), kind.noun()));
    }
    return catalog.definitions().spelling(kind, name());
  }

  public String require() {
    return find().orElseThrow(this::missing);
  }

  public CuboidException error(SqlState state, String message) {
    return written.name().error(state, message);
  }

  private CuboidException missing() {
    boolean isFile =
        kind == ObjectKind.TABLE
            && catalog.relations().list(SchemaNames.FILES).stream()
                .anyMatch(file -> written.name().is(file.name()));
    String hint =
        isFile
            ? " in main; files." + name() + " is a file, which Cuboid only reads"
            : Names.suggestion(name(), catalog.definitions().names(kind));
    return error(
        kind.isRelation() ? SqlState.UNKNOWN_TABLE : SqlState.UNKNOWN_OBJECT,
        "Unknown " + kind.noun() + " '" + name() + "'" + hint);
  }
}
