package io.cuboid.server.postgres.catalog;

import io.cuboid.database.session.Metadata;
import io.cuboid.database.session.Metadata.Relation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The schemas, tables and columns that one statement's user may see, by their OIDs. A source that
 * is down, a bad file or a broken view is left out with a warning, unless it alone is asked for.
 */
final class VisibleObjects {
  private final Metadata metadata;
  private final Oids oids;
  private final Map<String, List<Relation>> listed = new ConcurrentHashMap<>();
  private final Set<String> unreachable = ConcurrentHashMap.newKeySet();

  VisibleObjects(Metadata metadata, Oids oids) {
    this.metadata = metadata;
    this.oids = oids;
  }

  /** Those in which a bare name is looked up come first. */
  List<String> schemas() {
    List<String> own = metadata.schemas();
    return Stream.of(
            Stream.of("main", "files").filter(own::contains),
            own.stream(),
            Stream.of(PgCatalog.NAME))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  long oid(String schema) {
    return oids.of(schema);
  }

  long oid(Relation relation) {
    return oids.of(relation.schema(), relation.name());
  }

  /** The tables of the schemas whose OIDs are wanted. */
  Stream<Relation> relations(LongPredicate wanted) {
    List<String> schemas = schemas().stream().filter(name -> wanted.test(oid(name))).toList();
    return schemas.stream()
        .flatMap(
            schema ->
                tolerating(schemas.size() > 1, schema, schema, () -> tables(schema)).stream());
  }

  /** The tables whose own OIDs are wanted. */
  List<Relation> relationsNumbered(LongPredicate wanted) {
    return relations(any -> true).filter(relation -> wanted.test(oid(relation))).toList();
  }

  /** Empty for a table that the user may not see, even if its OID is known. */
  Optional<Relation> relation(long oid) {
    return oids.name(oid).flatMap(name -> relation(name.schema(), name.table()));
  }

  Optional<Relation> relation(String schema, String table) {
    return Names.find(schema, schemas()).stream()
        .flatMap(found -> tables(found).stream())
        .filter(relation -> relation.name().equalsIgnoreCase(table))
        .findFirst();
  }

  /** For a table that a listing has shown, without a search for it. */
  Optional<String> schemaOf(long oid) {
    return oids.name(oid).map(Oids.Name::schema).filter(schemas()::contains);
  }

  List<Column> columns(Relation relation, boolean amongOthers) {
    String schema = relation.schema();
    return schema.equals(PgCatalog.NAME)
        ? CatalogTables.columns(relation.name())
        : tolerating(
            amongOthers,
            schema,
            schema + "." + relation.name(),
            () -> metadata.columns(schema, relation.name()));
  }

  /** The comment on a table and then those on its columns, as far as there are any. */
  List<String> remarks(Relation relation) {
    return relation.remarks().isEmpty()
        ? List.of()
        : Stream.concat(
                Stream.of(relation.remarks()),
                metadata.columnRemarks(relation.schema(), relation.name()).stream())
            .toList();
  }

  Optional<String> definition(Relation view) {
    return metadata.viewText(view.schema(), view.name());
  }

  private List<Relation> tables(String schema) {
    return listed.computeIfAbsent(
        schema,
        name ->
            name.equals(PgCatalog.NAME)
                ? CatalogTables.names().stream()
                    .map(table -> new Relation(name, table, "SYSTEM TABLE", ""))
                    .toList()
                : metadata.tables(name));
  }

  private <T> List<T> tolerating(
      boolean amongOthers, String schema, String name, Supplier<List<T>> listing) {
    if (amongOthers && unreachable.contains(schema)) {
      return List.of();
    }
    try {
      return listing.get();
    } catch (CuboidException e) {
      if (!amongOthers) {
        throw e;
      }
      metadata.leaveOut(name, e);
      // Each further try could wait out a time-out. A view in main fails for its source alone.
      if (e.state() == SqlState.SOURCE_UNREACHABLE && !schema.equals("main")) {
        unreachable.add(schema);
      }
      return List.of();
    }
  }
}
