package io.cuboid.planner.binder;

import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.catalog.Guard;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.TableFunction;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Looks the tables of a query up in the catalog and passes them through its guard, each once, so
 * that the query sees one version.
 */
final class TableResolver {
  private final Catalog outermost;
  private final Overlay overlay;
  private final Map<Lookup, Resolved> resolved = new HashMap<>();
  private final Map<List<String>, Optional<Found>> found = new HashMap<>();
  private final List<Table> tables = new ArrayList<>();

  /**
   * A name or a call in FROM. It holds nothing of the catalog, so another can repeat it.
   *
   * @param view the view in whose text it stands, if any
   * @param arguments those of a table function, and null for a plain name
   */
  record Lookup(@Nullable Lookup view, List<String> names, @Nullable List<Argument> arguments) {
    String name() {
      return names.get(names.size() - 1);
    }
  }

  /** An argument of a table function; its name is empty unless it was given one. */
  record Argument(String name, Expr.Literal value) {}

  /** What a look-up gives its reader. */
  sealed interface Resolved {
    String schema();
  }

  /** The rows and columns of a table that the reader may see. */
  record Rows(String schema, Table table, Plan plan) implements Resolved {}

  /** A query, and the catalog in which its names are looked up. */
  record View(String schema, Query query, Catalog catalog) implements Resolved {
    /** Whether it may leave out rows that its reader could not otherwise see. */
    boolean isFenced() {
      return catalog.guard().lendsGrants();
    }
  }

  /** A table or a view, before any rights apply. */
  private record Found(@Nullable Table table, @Nullable Query view) {}

  TableResolver(Catalog catalog, Overlay overlay) {
    this.outermost = catalog;
    this.overlay = overlay;
  }

  /**
   * The table or view of a look-up.
   *
   * @param nearby more names that an error may suggest
   */
  synchronized Resolved resolve(Lookup lookup, Supplier<Stream<String>> nearby) {
    Resolved known = resolved.get(lookup);
    if (known == null) {
      Lookup view = lookup.view();
      Catalog catalog = view == null ? outermost : ((View) resolve(view, nearby)).catalog();
      Overlay added = view == null ? overlay : Overlay.NONE;
      List<Argument> arguments = lookup.arguments();
      known =
          arguments == null
              ? find(added.qualify(lookup.names()), catalog, added, nearby)
              : call(lookup.name(), arguments, catalog, added);
      resolved.put(lookup, known);
    }
    return known;
  }

  private Resolved find(
      List<String> names, Catalog catalog, Overlay added, Supplier<Stream<String>> nearby) {
    Optional<Table> own = added.table(names);
    if (own.isPresent()) {
      return unguarded(names.get(0), own.get());
    }
    Guard guard = catalog.guard();
    guard.admit(names);
    String name = names.get(names.size() - 1);
    List<String> schemas =
        names.size() == 1
            ? catalog.searchPath()
            : List.of(String.join(".", names.subList(0, names.size() - 1)));
    for (String schema : schemas) {
      Optional<Found> result =
          found.computeIfAbsent(List.of(schema, name), key -> lookUp(schema, name, catalog));
      if (result.isPresent()) {
        Query view = result.get().view();
        return view != null
            ? new View(schema, guard.columns(name, view), catalog.insideView(name))
            : guarded(schema, name, Objects.requireNonNull(result.get().table()), catalog);
      }
    }
    if (names.size() > 1 && catalog.schema(schemas.get(0)).isEmpty()) {
      throw SqlState.UNKNOWN_TABLE.error(
          "Unknown schema '"
              + schemas.get(0)
              + "'"
              + Names.suggestion(schemas.get(0), catalog.schemaNames()));
    }
    List<String> candidates = new ArrayList<>(nearby.get().toList());
    for (String schema : schemas) {
      Stream.of(
              catalog.viewNames(schema),
              catalog.modelNames(schema),
              catalog.schema(schema).map(Source::tableNames).orElse(List.of()))
          .flatMap(List::stream)
          .filter(each -> guard.lists(schema, each))
          .forEach(candidates::add);
    }
    throw SqlState.UNKNOWN_TABLE.error(
        "Unknown table '" + String.join(".", names) + "'" + Names.suggestion(name, candidates));
  }

  private Rows guarded(String schema, String name, Table table, Catalog catalog) {
    tables.add(table);
    return new Rows(
        schema, table, catalog.guard().rows(schema, name, new Plan.Scan(table, Hints.NONE)));
  }

  private static Rows unguarded(String schema, Table table) {
    return new Rows(schema, table, new Plan.Scan(table, Hints.NONE));
  }

  /** A failure of the query, with what its tables can add. */
  CuboidException explain(CuboidException failure, SqlNode query) {
    Guard guard = outermost.guard();
    return guard.conceals()
        ? guard.explain(failure)
        : TypeErrorHints.explain(failure, query, tables);
  }

  private static Optional<Found> lookUp(String schema, String name, Catalog catalog) {
    try {
      return catalog
          .view(schema, name)
          .map(query -> new Found(null, query))
          .or(
              () ->
                  catalog
                      .model(schema, name)
                      .or(() -> catalog.schema(schema).flatMap(source -> source.table(name)))
                      .map(table -> new Found(table, null)));
    } catch (CuboidException e) {
      throw catalog.guard().discreet(e);
    }
  }

  /** The table or query of a call in FROM. */
  private Resolved call(String name, List<Argument> arguments, Catalog catalog, Overlay added) {
    for (TableFunction function : added.tableFunctions()) {
      if (function.name().equals(name)) {
        return unguarded("", function.call(byName(function, arguments)));
      }
    }

    Optional<Query> macro =
        catalog.tableMacro(name, arguments.stream().map(Argument::value).toList());
    if (macro.isEmpty()) {
      for (TableFunction function : catalog.tableFunctions()) {
        if (function.name().equals(name)) {
          catalog.guard().requireAdmin("use " + name);
          return guarded("", name, function.call(byName(function, arguments)), catalog);
        }
      }
      List<String> names = catalog.tableFunctions().stream().map(TableFunction::name).toList();
      throw SqlState.UNKNOWN_FUNCTION.error(
          "Unknown table function '" + name + "'" + Names.suggestion(name, names));
    }
    if (arguments.stream().anyMatch(argument -> !argument.name().isEmpty())) {
      throw SqlState.INVALID_STATEMENT.error(
          name + " takes its arguments by position, without names");
    }
    // A view that is met again inside itself is refused. The arguments stand in for the schema
    // in that check, so that one olap call may read another.
    return new View(arguments.toString(), macro.get(), catalog);
  }

  private static Map<String, String> byName(TableFunction function, List<Argument> arguments) {
    List<String> parameters = function.parameters();
    Map<String, String> byName = new LinkedHashMap<>();
    int position = 0;
    for (Argument argument : arguments) {
      if (argument.name().isEmpty() && position == parameters.size()) {
        throw SqlState.INVALID_STATEMENT.error(
            function.name() + " takes only the arguments " + parameters);
      }
      String name =
          argument.name().isEmpty() ? parameters.get(position++) : Names.key(argument.name());
      if (!parameters.contains(name)) {
        throw SqlState.INVALID_STATEMENT.error(
            function.name()
                + " has no argument '"
                + name
                + "'"
                + Names.suggestion(name, parameters));
      }
      Object value = argument.value().value();
      if (value == null) {
        throw SqlState.BAD_ARGUMENT.error(
            "The argument '" + name + "' of " + function.name() + " is NULL");
      }
      if (byName.put(name, Values.toText(value, argument.value().type())) != null) {
        throw SqlState.INVALID_STATEMENT.error(
            "The argument '" + name + "' of " + function.name() + " is given twice");
      }
    }
    return byName;
  }
}
