package io.cuboid.planner.parser;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A parsed query. Planning leaves it as it is, so it can be prepared any number of times. Two are
 * equal only if they have the very same syntax tree.
 *
 * @param columnNames new names for its first columns, as in {@code CREATE VIEW v (a, b)}
 * @param shownColumns of a view, the positions of the columns that its reader may see, if not all
 */
public record Query(
    SqlNode syntax, List<String> columnNames, @Nullable List<Integer> shownColumns) {
  public static Query parse(String sql) {
    return of(Parser.query(sql));
  }

  /** A query from the grammar's {@code QueryExpression}, or one built by hand. */
  public static Query of(SqlNode syntax) {
    return new Query(syntax, List.of(), null);
  }

  public Query withColumnNames(List<String> names) {
    return new Query(syntax, List.copyOf(names), shownColumns);
  }

  /** Some columns of this view, given the names of them all. */
  public Query showing(List<String> all, List<String> shown) {
    return new Query(
        syntax,
        columnNames,
        IntStream.range(0, all.size()).filter(at -> shown.contains(all.get(at))).boxed().toList());
  }

  /** One more than the highest index of a {@code ?} in it. */
  public int parameterCount() {
    return Syntax.nodes(syntax, node -> true).stream()
        .mapToInt(node -> node instanceof SqlDynamicParam parameter ? parameter.getIndex() + 1 : 0)
        .max()
        .orElse(0);
  }
}
