package io.cuboid.database.session;

import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.TableFunction;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A protocol's own schema and a session's search path. A bare name is looked up along the path,
 * then in {@code main} and {@code files}, and last in the protocol's schema.
 */
record SearchPathOverlay(StatementCatalog catalog, ProtocolExtension extension, List<String> path)
    implements Overlay {
  /** Whether a path can make a bare name mean something else than it does to a write. */
  static boolean redirects(List<String> path, StatementCatalog catalog) {
    List<String> usual = catalog.searchPath();
    return !path.isEmpty() && !known(path, catalog).subList(0, usual.size()).equals(usual);
  }

  private static List<String> known(List<String> path, StatementCatalog catalog) {
    return Stream.concat(
            path.stream().flatMap(name -> Names.find(name, catalog.schemaNames()).stream()),
            catalog.searchPath().stream())
        .distinct()
        .toList();
  }

  @Override
  public List<String> qualify(List<String> names) {
    String name = names.get(0);
    boolean inExtension = extension.source().table(name).isPresent();
    if (names.size() > 1 || !(inExtension || redirects(path, catalog))) {
      return names;
    }
    return known(path, catalog).stream()
        .filter(schema -> catalog.guard().lists(schema, name))
        .filter(
            schema ->
                catalog.view(schema, name).isPresent()
                    || catalog.relations().table(schema, name).isPresent())
        .findFirst()
        .or(() -> Optional.of(extension.schema()).filter(unused -> inExtension))
        .map(schema -> List.of(schema, name))
        .orElse(names);
  }

  @Override
  public Optional<Table> table(List<String> names) {
    if (names.size() != 2 || !names.get(0).equalsIgnoreCase(extension.schema())) {
      return Optional.empty();
    }
    String hint = "Unknown table '" + String.join(".", names) + "'";
    return Optional.of(
        extension
            .source()
            .table(names.get(1))
            .orElseThrow(
                () ->
                    SqlState.UNKNOWN_TABLE.error(
                        hint + Names.suggestion(names.get(1), extension.source().tableNames()))));
  }

  @Override
  public List<TableFunction> tableFunctions() {
    return extension.source().tableFunctions();
  }
}
