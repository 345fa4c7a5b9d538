package io.cuboid.database.execution;

import io.cuboid.columnar.Snapshot;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.util.Optional;
import java.util.stream.Stream;

/** The object that a statement makes, changes or shows, which need not exist. */
public record ObjectReference(ObjectKind kind, QualifiedName written, StatementCatalog catalog) {
  public ObjectReference {
    if (written.name().text().startsWith(Snapshot.INTERNAL)) {
      throw written
          .name()
          .error(
              SqlState.SYNTAX_ERROR,
              "Names that start with " + Snapshot.INTERNAL + " are Cuboid's own");
    }
    if (written.schema().isPresent()) {
      if (!kind.isRelation()) {
        throw written
            .name()
            .error(SqlState.SYNTAX_ERROR, "The name of a " + kind.noun() + " has no schema");
      }
      String schema = catalog.require(written.schema().get());
      if (!schema.equals(StatementCatalog.MAIN)) {
        throw written
            .name()
            .error(
                SqlState.INVALID_STATEMENT,
                "Cuboid only reads the schema "
                    + schema
                    + "; its own tables and views are in main");
      }
    }
  }

  /** A table, or the wide table of that name. */
  public static ObjectReference stored(QualifiedName written, StatementCatalog catalog) {
    ObjectReference table = new ObjectReference(ObjectKind.TABLE, written, catalog);
    return table
        .holder()
        .filter(ObjectKind::isStored)
        .map(kind -> new ObjectReference(kind, written, catalog))
        .orElse(table);
  }

  public String name() {
    return written.name().text();
  }

  /** The kind of the object that has this name now. */
  public Optional<ObjectKind> holder() {
    return Stream.of(ObjectKind.values())
        .filter(other -> other == kind || (other.isRelation() && kind.isRelation()))
        .filter(other -> catalog.definitions().spelling(other, name()).isPresent())
        .findFirst();
  }

  /** The stored spelling, if the object exists. One of another kind is an error. */
  public Optional<String> find() {
    Optional<ObjectKind> holder = holder();
    if (holder.isPresent() && holder.get() != kind) {
      throw error(
          SqlState.INVALID_STATEMENT,
          "'%s' is a %s, not a %s".formatted(name(), holder.get().noun(), kind.noun()));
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
            && catalog.relations(StatementCatalog.FILES).stream()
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
