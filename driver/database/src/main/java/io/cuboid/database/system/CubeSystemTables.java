package io.cuboid.database.system;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.system.SystemTable.Row;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code system} and JDBC's remarks tell about cubes. */
public record CubeSystemTables(StatementCatalog catalog) {
  private static final String CUBE = "cube_name";

  List<SystemTable> all() {
    List<Column> levels = new ArrayList<>(SystemTable.texts(CUBE, "hierarchy_name", "dimension"));
    levels.add(2, new Column("level", Type.INTEGER, false));
    return List.of(
        new SystemTable(
            "cubes",
            List.of(
                new Column(CUBE, Type.VARCHAR, false),
                new Column("facts", Type.VARCHAR, false),
                new Column("time_dimension", Type.VARCHAR),
                new Column("comment", Type.VARCHAR)),
            filter -> names(filter).map(this::summary)),
        new SystemTable(
            "cube_columns",
            Plans.concat(
                SystemTable.texts(CUBE, "column_name", "role", "type", "facts"),
                List.of(new Column("comment", Type.VARCHAR))),
            filter -> cubes(filter).flatMap(this::columns)),
        new SystemTable("hierarchies", levels, filter -> cubes(filter).flatMap(this::levels)),
        new SystemTable(
            "periods",
            List.of(levels.get(0), levels.get(2), levels.get(3)),
            filter -> cubes(filter).flatMap(this::periods)));
  }

  /** Empty for anything but a cube or a rollup. It reaches no source. */
  public String remarks(String relation) {
    CatalogSnapshot definitions = catalog.definitions();
    return definitions
        .spelling(ObjectKind.CUBE, relation)
        .map(name -> remark("Cube", blueprint(name).comment()))
        .or(
            () ->
                definitions
                    .spelling(ObjectKind.ROLLUP, relation)
                    .map(name -> "Rollup of " + definitions.rollup(name).target()))
        .orElse("");
  }

  /** For each column of a cube; none for any other relation. */
  public List<String> columnRemarks(String relation) {
    if (!catalog.guard().lists(StatementCatalog.MAIN, relation)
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
        .filter(
            name -> catalog.guard().lists(StatementCatalog.MAIN, name) && filter.test(CUBE, name));
  }

  private ObjectDefinition.Cube blueprint(String name) {
    return (ObjectDefinition.Cube)
        catalog.definitions().blueprint(ObjectKind.CUBE, name).orElseThrow();
  }

  /** A broken cube is passed over with a warning, unless the query asks for just that one. */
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
                catalog.leaveOut(name, e);
                return Stream.empty();
              }
            });
  }

  private Row summary(String name) {
    ObjectDefinition.Cube cube = blueprint(name);
    return Row.of(
        name,
        cube.facts().stream().map(fact -> fact.name().text()).collect(Collectors.joining(", ")),
        cube.time().map(Name::text).orElse(null),
        orNull(cube.comment()));
  }

  private List<Integer> shown(Cube cube) {
    return catalog.guard().fields(StatementCatalog.MAIN, cube.name(), cube);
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
                  orNull(attribute.comment()));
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

  private static @Nullable String orNull(String comment) {
    return comment.isEmpty() ? null : comment;
  }
}
