package io.cuboid.adapter.kylin;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a cube of Kylin 4, or a model of Kylin 5, holds of its fact table. Kylin does not refuse
 * what a cube lacks: it counts NULLs, adds up a dimension's cells, or lists a TopN estimate.
 *
 * @param factTable as {@code DATABASE.TABLE}
 * @param dimensions the {@link Names#key} of each column of the fact table that is one
 */
record KylinCube(String name, String factTable, Set<String> dimensions, List<Measure> measures) {
  /** A function, such as {@code SUM}, of the {@link Names#key} of columns of the fact table. */
  record Measure(String function, Set<String> columns) {}

  /** Takes either version's description, in which a column is {@code TABLE.COLUMN} or bare. */
  static KylinCube of(String name, String factTable, JsonNode dimensions, JsonNode measures) {
    String table = factTable.substring(factTable.indexOf('.') + 1);
    return new KylinCube(
        name,
        factTable,
        columnsOf(table, dimensions.findValuesAsText("column")),
        measures
            .valueStream()
            .map(measure -> measure.path("function"))
            .map(
                function ->
                    new Measure(
                        function.path("expression").asText(),
                        columnsOf(table, function.findValuesAsText("value"))))
            .toList());
  }

  private static Set<String> columnsOf(String table, List<String> references) {
    String prefix = Names.key(table) + ".";
    return references.stream()
        .map(Names::key)
        .map(column -> column.startsWith(prefix) ? column.substring(prefix.length()) : column)
        .collect(toSet());
  }

  /**
   * Why the cube's answer with these keys and measures of a table would not be exact, if it would
   * not.
   */
  Optional<String> lack(KylinClient.TableMeta table, Set<String> keys, List<Measure> needed) {
    if (!factTable.equalsIgnoreCase(table.schema() + "." + table.name())) {
      // Kylin keeps the rows of a lookup table.
      return Optional.empty();
    }
    return needed.stream()
        .filter(measure -> !measures.contains(measure))
        .map(
            measure ->
                "has no measure %s(%s)"
                    .formatted(measure.function(), String.join(", ", measure.columns())))
        .findFirst()
        .or(
            () ->
                keys.stream()
                    .filter(this::isEstimated)
                    .map(key -> "holds '" + key + "' only in a TopN measure, which is an estimate")
                    .findFirst());
  }

  private boolean isEstimated(String key) {
    return !dimensions.contains(key)
        && measures.stream()
            .anyMatch(
                measure -> measure.function().equals("TOP_N") && measure.columns().contains(key));
  }
}
