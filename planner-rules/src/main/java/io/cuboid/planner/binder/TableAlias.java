package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.SqlState;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * What a query calls an item of its FROM.
 *
 * @param schema empty unless the item is a table or view without an alias
 * @param name empty for a subquery without an alias
 * @param columns new names for its first columns
 */
record TableAlias(String schema, String name, List<String> columns, SqlParserPos position) {
  boolean matches(List<String> qualifier) {
    int last = qualifier.size() - 1;
    return last <= 1
        && qualifier.get(last).equalsIgnoreCase(name)
        && (last == 0 || qualifier.get(0).equalsIgnoreCase(schema));
  }

  /** The names of a query's columns, with the first of them replaced. */
  List<String> rename(List<String> original) {
    if (columns.size() > original.size()) {
      String message =
          "%s has %s columns, but %s names are given"
              .formatted(
                  name.isEmpty() ? "The query" : "'" + name + "'", original.size(), columns.size());
      throw Positions.error(SqlState.INVALID_STATEMENT, position, message);
    }
    return Stream.concat(columns.stream(), original.stream().skip(columns.size())).toList();
  }
}
