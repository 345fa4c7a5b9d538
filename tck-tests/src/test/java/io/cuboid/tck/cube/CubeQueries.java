package io.cuboid.tck.cube;

import static io.cuboid.tck.cube.TradeCube.DIMENSIONS;
import static io.cuboid.tck.cube.TradeCube.TIME;
import static java.util.stream.Collectors.joining;

import io.cuboid.tck.cube.Quantity.Measure;
import io.cuboid.tck.cube.Quantity.Named;
import io.cuboid.tck.cube.Quantity.Use;
import io.cuboid.tck.random.Dice;
import java.util.ArrayList;
import java.util.List;

/** Makes one seeded query of the cube {@code trade}, written as people and BI tools write them. */
final class CubeQueries {
  static final String VIEW = "CREATE VIEW trade_view AS SELECT * FROM trade";

  private final TradeCube cube;
  private final Dice dice;
  private final List<Named> quantities;
  private final List<String> dimensions;
  private final List<Slice> keys = new ArrayList<>();
  private final List<Slice> conditions = new ArrayList<>();

  /** A query in Cuboid's words and in DuckDB's. */
  record Pair(String sql, String reference) {}

  private CubeQueries(TradeCube cube, Dice dice) {
    this.cube = cube;
    this.dice = dice;
    quantities = dice.percent(4) ? List.of() : dice.some(1, 3, this::quantity);
    List<Use> uses = quantities.stream().flatMap(Quantity::uses).toList();
    dimensions = DIMENSIONS.stream().filter(dimension -> allows(uses, dimension)).toList();

    if (dice.percent(50)) {
      keys.addAll(Slice.keys(dice, TIME));
    }
    if (dice.percent(40)) {
      conditions.add(Slice.condition(dice, TIME));
    }
    for (String dimension : dice.some(quantities.isEmpty() ? 1 : 0, 2, this::otherDimension)) {
      if (keys.stream().noneMatch(key -> key.dimension().equals(dimension))) {
        keys.addAll(dice.below(keys.size() + 1), Slice.keys(dice, dimension));
      }
    }
    if (dice.percent(40)) {
      conditions.add(Slice.condition(dice, otherDimension()));
    }
  }

  static Pair generate(TradeCube cube, long seed) {
    return new CubeQueries(cube, new Dice(seed)).query();
  }

  private Named quantity() {
    return dice.percent(55) ? dice.pick(cube.measures) : dice.pick(cube.metrics);
  }

  private boolean allows(List<Use> uses, String dimension) {
    return uses.stream()
            .allMatch(
                use ->
                    use.ignored().contains(dimension)
                        || cube.fact(use.fact()).dimensions().contains(dimension))
        && (uses.isEmpty()
            || uses.stream()
                .anyMatch(use -> cube.fact(use.fact()).dimensions().contains(dimension)));
  }

  private String otherDimension() {
    return dice.pick(dimensions.subList(1, dimensions.size()));
  }

  private Pair query() {
    Grouping grouping = Grouping.of(dice, keys);
    String from = from();
    List<String> columns = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int index = 0; index < keys.size(); index++) {
      names.add("k" + index);
      columns.add(keys.get(index).sql() + " AS k" + index);
    }
    names.add("g");
    columns.add(
        (grouping.sets().size() > 1 ? "GROUPING(" + Grouping.list(keys) + ")" : 0) + " AS g");
    for (int index = 0; index < quantities.size(); index++) {
      columns.add(read(quantities.get(index)) + " AS m" + index);
    }
    Question question = new Question(keys, grouping.sets(), conditions, quantities);
    String select = "SELECT " + String.join(", ", columns);
    String rest = " FROM " + from + grouping.clause();
    String cells = " FROM (" + Reference.of(cube, question) + ")";
    return quantities.isEmpty()
        ? new Pair(select + rest, "SELECT *" + cells)
        : finish(select, rest, cells, String.join(", ", names));
  }

  /** Adds something that works on the groups. Only exact numbers are sorted, since ties matter. */
  private Pair finish(String select, String rest, String cells, String keyNames) {
    Named first = quantities.get(0);
    boolean exact = first instanceof Measure measure && !measure.call().startsWith("AVG");
    String test = dice.oneOf(" > 0.31416", " < 27.1828", " > 3.1416", " IS NOT NULL", " IS NULL");
    int choice = dice.below(exact ? 12 : 8);
    String order = " ORDER BY %s DESC, " + keyNames + " LIMIT " + dice.between(1, 12);
    String window = dice.oneOf(", RANK() OVER (ORDER BY %s)", ", SUM(%s) OVER ()");
    return switch (choice) {
      case 0, 1 ->
          new Pair(
              select + rest + " HAVING " + read(first) + test,
              "SELECT *" + cells + " WHERE m0" + test);
      case 2 -> {
        String outer = "SELECT g, COUNT(*), COUNT(m0), MAX(m0), SUM(ABS(m0))";
        yield new Pair(
            outer + " FROM (" + select + rest + ") AS grouped GROUP BY g",
            outer + cells + " GROUP BY g");
      }
      case 8, 9 ->
          new Pair(
              select + rest + order.formatted(dice.oneOf("m0", read(first))),
              "SELECT *" + cells + order.formatted("m0"));
      case 10 ->
          new Pair(
              select + window.formatted(read(first)) + rest,
              "SELECT *" + window.formatted("m0") + cells);
      default -> new Pair(select + rest, "SELECT *" + cells);
    };
  }

  private String read(Named quantity) {
    return dice.oneOf("MEASURE(", "SUM(") + quantity.name() + ")";
  }

  /** What follows FROM, up to the end of WHERE. */
  private String from() {
    String where = where(conditions);
    return switch (dice.below(10)) {
      case 0 -> "trade_view" + where;
      case 1 -> "(SELECT * FROM trade) AS virtual_table" + where;
      case 2 -> {
        int cut = dice.between(0, conditions.size());
        yield "(SELECT * FROM trade%s) AS virtual_table%s"
            .formatted(
                where(conditions.subList(0, cut)),
                where(conditions.subList(cut, conditions.size())));
      }
      case 3 -> {
        List<String> columns = new ArrayList<>(dimensions);
        quantities.stream().map(Named::name).distinct().forEach(name -> columns.add(0, name));
        yield "(SELECT " + String.join(", ", columns) + " FROM trade) AS virtual_table" + where;
      }
      case 4 -> "trade" + topSeries() + where;
      default -> "trade" + where;
    };
  }

  /** Superset's join to the top values of a dimension, which means one more condition. */
  private String topSeries() {
    String dimension = otherDimension();
    Slice key = new Slice(dimension, dimension);
    List<Slice> inner = conditions.stream().filter(Slice::isTime).toList();
    Question revenue =
        new Question(List.of(key), List.of(List.of(key)), inner, List.of(cube.measures.get(0)));
    conditions.add(
        new Slice(
            dimension,
            "%s IN (SELECT k0 FROM (%s) ORDER BY m0 DESC, k0 LIMIT 2)"
                .formatted(dimension, Reference.of(cube, revenue))));
    return (" JOIN (SELECT $d AS $d__, SUM(revenue) AS mme_inner__ FROM trade%s GROUP BY $d"
            + " ORDER BY mme_inner__ DESC, $d LIMIT 2) AS series_limit ON $d = $d__")
        .formatted(where(inner))
        .replace("$d", dimension);
  }

  static String where(List<Slice> conditions) {
    return conditions.isEmpty()
        ? ""
        : conditions.stream().map(Slice::sql).collect(joining(" AND ", " WHERE ", ""));
  }
}
