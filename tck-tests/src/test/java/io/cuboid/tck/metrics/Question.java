package io.cuboid.tck.metrics;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * A query of the cube.
 *
 * @param asTable whether it reads the cube's rows, whose keys are all the dimensions
 */
record Question(
    List<Attribute> keys,
    List<List<Attribute>> sets,
    List<Attribute> filters,
    List<Metric> metrics,
    boolean asTable) {
  /** The value of GROUPING over all the keys. */
  int grouping(List<Attribute> set) {
    return keys.stream()
        .mapToInt(key -> set.contains(key) ? 0 : 1)
        .reduce(0, (bits, bit) -> 2 * bits + bit);
  }

  /** The keys, the grouping and the values. */
  String sql() {
    String columns =
        Stream.of(
                keys.stream().map(key -> key.sql),
                Stream.of(sets.size() > 1 ? "GROUPING(" + list(keys) + ")" : "0"),
                metrics.stream()
                    .map(metric -> asTable ? metric.sql() : "MEASURE(" + metric.sql() + ")"))
            .flatMap(part -> part)
            .collect(joining(", "));
    String where = filters.stream().map(filter -> filter.sql).collect(joining(" AND "));
    String groups =
        sets.size() > 1
            ? sets.stream().map(Question::list).collect(joining("), (", "GROUPING SETS ((", "))"))
            : list(keys);
    return "SELECT "
        + columns
        + " FROM trade"
        + (where.isEmpty() ? "" : " WHERE " + where)
        + (asTable || keys.isEmpty() ? "" : " GROUP BY " + groups);
  }

  private static String list(List<Attribute> keys) {
    return keys.stream().map(key -> key.sql).collect(joining(", "));
  }
}
