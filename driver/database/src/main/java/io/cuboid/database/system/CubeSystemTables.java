package io.cuboid.database.system;

import static io.cuboid.database.system.SystemTable.nullIfEmpty;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code system} and JDBC's remarks tell about cubes. */
public record CubeSystemTables(StatementCatalog catalog) {
  private static final String CUBE = "cube_name";

  List<SystemTable> all() {
    return List.of(
        new SystemTable(
            "cubes",
            "cube_name NOT NULL, facts NOT NULL, time_dimension, comment",
            filter -> names(filter).map(this::summary)),
        new SystemTable(
            "cube_columns",
            "cube_name NOT NULL, column_name NOT NULL, role NOT NULL, type NOT NULL, facts NOT NULL, comment",
            filter -> cubes(filter).flatMap(this::columns)),
        new SystemTable(
            "hierarchies",
            "cube_name NOT NULL, hierarchy_name NOT NULL, level INTEGER NOT NULL, dimension NOT NULL",
            filter -> cubes(filter).flatMap(this::levels)),
        new SystemTable(
            "periods",
            "cube_name NOT NULL, level INTEGER NOT NULL, dimension NOT NULL",
            filter -> cubes(filter).flatMap(this::periods)));
  }

  /** Empty for anything but a cube or a rollup. It reaches no source. */
  public String remarks(String relation) {
    CatalogSnapshot definitions = catalog.definitions();
    return definitions
        .spelling(ObjectKind.CUBE, relation)
        .map(name -> remark("Cube", definition(name).comment()))
        .or(
            () ->
                definitions
                    .spelling(ObjectKind.ROLLUP, relation)
                    .map(name -> "Rollup of " + definitions.rollup(name).target()))
        .orElse("");
  }

  /** For each column of a cube; none for any other relation. */
  public List<String> columnRemarks(String relation) {
    if (!catalog.guard().lists(SchemaNames.MAIN, relation)
        || !(catalog.models().find(relation).orElse(null) instanceof Cube cube)) {
      return List.of();
    }
    return shown(cube).stream()
        .map(
            column -> {
              String role = role(cube, column);
              return remark(
                  Character.toUpperCase(role.charAt(0)) + role.substring(1),
                  cube.attributes().get(column).comment());
            })
        .toList();
  }

  private static String remark(String kind, String comment) {
    return comment.isEmpty() ? kind : kind + ": " + comment;
  }

  private static String role(Cube cube, int column) {
    return Names.key(cube.attributes().get(column).role().name());
  }

  private Stream<String> names(SystemTable.NameFilter filter) {
    return catalog.definitions().names(ObjectKind.CUBE).stream()
        .filter(name -> catalog.guard().lists(SchemaNames.MAIN, name) && filter.test(CUBE, name));
  }

  private ObjectDefinition.Cube definition(String name) {
    return (ObjectDefinition.Cube)
        catalog.definitions().definition(ObjectKind.CUBE, name).orElseThrow();
  }

  /** A broken cube is skipped with a warning, unless the query asks for just that one. */
  private Stream<Cube> cubes(SystemTable.NameFilter filter) {
    return names(filter)
        .flatMap(
            name -> {
              try {
                return catalog.models().find(name).map(Cube.class::cast).stream();
              } catch (CuboidException e) {
                if (filter.names(CUBE, name)) {
                  throw e;
                }
                catalog.diagnostics().leaveOut(name, e);
                return Stream.empty();
              }
            });
  }

  private Row summary(String name) {
    ObjectDefinition.Cube cube = definition(name);
    return Row.of(
        name,
        cube.facts().stream().map(fact -> fact.name().text()).collect(Collectors.joining(", ")),
        cube.time().map(Name::text).orElse(null),
        nullIfEmpty(cube.comment()));
  }

  private List<Integer> shown(Cube cube) {
    return catalog.guard().fields(SchemaNames.MAIN, cube.name(), cube);
  }

  private Stream<Row> columns(Cube cube) {
    return shown(cube).stream()
        .map(
            column -> {
              Cube.Attribute attribute = cube.attributes().get(column);
              String facts =
                  cube.factsOf(column).stream().map(Fact::name).collect(Collectors.joining(", "));
              return Row.of(
                  cube.name(),
                  attribute.name(),
                  role(cube, column),
                  attribute.formula().type().toString(),
                  facts,
                  nullIfEmpty(attribute.comment()));
            });
  }

  private Stream<Row> levels(Cube cube) {
    List<String> shown = shown(cube).stream().map(cube::nameOf).toList();
    return cube.hierarchies().stream()
        .flatMap(
            hierarchy ->
                IntStream.range(0, hierarchy.levels().size())
                    .filter(level -> shown.contains(hierarchy.levels().get(level)))
                    .mapToObj(
                        level ->
                            Row.of(
                                cube.name(),
                                hierarchy.name(),
                                level + 1L,
                                hierarchy.levels().get(level))));
  }

  private Stream<Row> periods(Cube cube) {
    List<Integer> periods = cube.periods();
    return periods.stream()
        .filter(shown(cube)::contains)
        .map(period -> Row.of(cube.name(), periods.indexOf(period) + 1L, cube.nameOf(period)));
  }
}
