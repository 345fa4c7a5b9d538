package io.cuboid.planner.analysis;

import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.catalog.Guard;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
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
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;

/** Looks the tables of a query up in the catalog, each once, so that the query sees one version. */
final class Tables {
  private final Catalog outermost;
  private final UntypedColumns untyped;
  private final Map<List<String>, Optional<Found>> found = new HashMap<>();
  private final List<Table> stored = new ArrayList<>();
  private Overlay overlay = Overlay.NONE;

  /** What a name in FROM stands for. */
  sealed interface Found {
    String schema();
  }

  record Stored(String schema, Table table) implements Found {}

  /** A table of the query's {@link Overlay}. */
  record Added(String schema, Table table) implements Found {}

  /** A query, and the catalog in which its names are looked up. */
  record View(String schema, Query query, Catalog catalog) implements Found {}

  Tables(Catalog catalog, UntypedColumns untyped) {
    this.untyped = untyped;
    outermost = catalog;
  }

  void use(Overlay added) {
    overlay = added;
  }

  private Overlay overlay(Setting setting) {
    return setting.views().isEmpty() ? overlay : Overlay.NONE;
  }

  /** The table or view of a bare or a qualified name. */
  Found find(List<String> written, Setting setting) {
    List<String> names = overlay(setting).qualify(written);
    return overlay(setting)
        .table(names)
        .<Found>map(table -> new Added(names.get(0), table))
        .orElseGet(() -> inCatalog(names, setting));
  }

  private Found inCatalog(List<String> names, Setting setting) {
    Catalog catalog = catalog(setting);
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
        return result.get() instanceof View view
            ? new View(schema, guard.columns(name, view.query()), catalog.insideView(name))
            : result.get();
      }
    }
    if (names.size() > 1 && catalog.schema(schemas.get(0)).isEmpty()) {
      throw SqlState.UNKNOWN_TABLE.error(
          "Unknown schema '"
              + schemas.get(0)
              + "'"
              + Names.suggestion(schemas.get(0), catalog.schemaNames()));
    }
    List<String> candidates =
        new ArrayList<>(setting.commonTables().map(Setting.CommonTable::name).toList());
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

  /** What the text at hand may see of a table that it has found. */
  Plan rows(Stored found, String name, Setting setting) {
    Plan.Scan scan = new Plan.Scan(found.table(), setting.hints());
    return untyped.asNulls(
        found.table(), catalog(setting).guard().rows(found.schema(), name, scan));
  }

  /** A failure of the query, with what its tables can add. */
  CuboidException explain(CuboidException failure, SqlNode query) {
    Guard guard = outermost.guard();
    return guard.conceals() ? guard.explain(failure) : TextColumns.explain(failure, query, stored);
  }

  private Catalog catalog(Setting setting) {
    return Objects.requireNonNullElse(setting.inView(), outermost);
  }

  private Found store(String schema, Table table) {
    stored.add(table);
    return new Stored(schema, table);
  }

  private Optional<Found> lookUp(String schema, String name, Catalog catalog) {
    try {
      return catalog
          .view(schema, name)
          .<Found>map(query -> new View(schema, query, catalog))
          .or(
              () ->
                  catalog
                      .model(schema, name)
                      .or(() -> catalog.schema(schema).flatMap(source -> source.table(name)))
                      .map(table -> store(schema, table)));
    } catch (CuboidException e) {
      throw catalog.guard().discreet(e);
    }
  }

  /** An argument of a table function; its name is empty unless it was given one. */
  record Argument(String name, Expr.Literal value) {}

  /** The table or query of a call in FROM. */
  Found call(String name, List<Argument> arguments, Setting setting) {
    for (TableFunction function : overlay(setting).tableFunctions()) {
      if (function.name().equals(name)) {
        return new Added("", function.call(byName(function, arguments)));
      }
    }
    Catalog catalog = catalog(setting);
    Optional<Query> macro =
        catalog.tableMacro(name, arguments.stream().map(Argument::value).toList());
    if (macro.isEmpty()) {
      for (TableFunction function : catalog.tableFunctions()) {
        if (function.name().equals(name)) {
          catalog.guard().requireAdmin("use " + name);
          return store("", function.call(byName(function, arguments)));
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
    // With its arguments as its schema, a call within another is not taken for a cycle.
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
