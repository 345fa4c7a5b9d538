package io.cuboid.database.planning;

import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.security.Rights;
import io.cuboid.database.security.Securable;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PlanningData;
import io.cuboid.planner.access.ColumnLineage;
import io.cuboid.planner.access.TablePrivileges;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.cube.CubeBinder;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Carries restrictions through views and cubes, for one statement. A column that is built on a
 * restricted one is closed like it, unless the reader has a grant of that very column.
 */
final class InheritedRestrictions {
  private record Key(String reader, Securable object) {}

  private final Map<Key, Set<String>> known = new HashMap<>();

  /** The access to each column under the restrictions on the object and on all that it reads. */
  Function<String, TablePrivileges.ColumnAccess> columnAccess(
      Rights reader, Securable object, StatementCatalog catalog) {
    return closing(reader.restrictions(object), of(reader, object, catalog));
  }

  static Function<String, TablePrivileges.ColumnAccess> closing(
      Function<String, TablePrivileges.ColumnAccess> own, Set<String> derived) {
    return column -> {
      TablePrivileges.ColumnAccess columnAccess = own.apply(column);
      return columnAccess == TablePrivileges.ColumnAccess.OPEN
              && derived.contains(Names.key(column))
          ? TablePrivileges.ColumnAccess.CLOSED
          : columnAccess;
    };
  }

  /** The keys of the columns that are built on what is restricted for a reader. */
  synchronized Set<String> of(Rights reader, Securable object, StatementCatalog catalog) {
    if (!object.schema().equals(SchemaNames.MAIN) || !reader.isRestrictedOutside(object)) {
      return Set.of();
    }
    Key key = new Key(reader.user(), object);
    // A definition that leads back to itself finds this empty set, and the planner refuses it.
    Set<String> found = known.putIfAbsent(key, Set.of());
    if (found != null) {
      return found;
    }
    try {
      found = trace(reader, object.name(), catalog);
    } finally {
      known.remove(key);
    }
    known.put(key, found);
    return found;
  }

  private Set<String> trace(Rights reader, String name, StatementCatalog catalog) {
    StatementCatalog inside = catalog.insideView(name);
    LineageCatalog tracing =
        new LineageCatalog(inside, object -> columnAccess(reader, object, catalog));
    Planner real = inside.planner();
    Planner planner =
        new Planner(tracing, real.functions(), real.evaluator(), real.options(), PlanningData.NONE);
    ColumnLineage lineage = new ColumnLineage(tracing::restrictedIn);
    Optional<Query> view = catalog.view(SchemaNames.MAIN, name);
    if (view.isPresent()) {
      return keys(
          lineage.of(planner.binder().draft(view.get(), List.of()).plan()),
          planner.prepare(view.get()).columns());
    }

    Optional<ObjectDefinition.Storable> definition =
        catalog.definitions().definition(ObjectKind.CUBE, name);
    if (definition.isEmpty()) {
      return Set.of();
    }
    Cube cube = (Cube) catalog.model(SchemaNames.MAIN, name).orElseThrow();
    Cube traced =
        CubeBinder.bind(
            name,
            (ObjectDefinition.Cube) definition.get(),
            planner.binder(),
            catalog.guard()::discreet);
    BitSet derived = lineage.of(traced);
    if (!factNames(traced).containsAll(factNames(cube))) {
      // Nothing is known of a fact that could not be traced.
      derived.set(0, traced.width());
    }
    return keys(derived, traced.columns());
  }

  private static List<String> factNames(Cube cube) {
    return cube.facts().stream().map(Fact::name).toList();
  }

  private static Set<String> keys(BitSet fields, List<Column> columns) {
    return fields.stream()
        .mapToObj(field -> Names.key(columns.get(field).name()))
        .collect(Collectors.toUnmodifiableSet());
  }
}
