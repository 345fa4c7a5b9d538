package io.cuboid.planner.parser;

import io.cuboid.planner.catalog.Overlay;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A parsed query. Planning leaves it as it is, so it can be prepared any number of times. */
public final class Query {
  private final SqlNode syntax;
  private final List<String> columnNames;
  private final Overlay overlay;

  private Query(SqlNode syntax, List<String> columnNames, Overlay overlay) {
    this.overlay = overlay;
    this.syntax = syntax;
    this.columnNames = List.copyOf(columnNames);
  }

  public static Query parse(String sql) {
    return of(Parser.query(sql));
  }

  /** A query from the grammar's {@code QueryExpression}, or one built by hand. */
  public static Query of(SqlNode syntax) {
    return new Query(syntax, List.of(), Overlay.NONE);
  }

  /** This query with its first columns renamed, as in {@code CREATE VIEW v (a, b)}. */
  public Query withColumnNames(List<String> names) {
    return new Query(syntax, names, overlay);
  }

  public Query withOverlay(Overlay added) {
    return new Query(syntax, columnNames, added);
  }

  public Overlay overlay() {
    return overlay;
  }

  /** One more than the highest index of a {@code ?} in it. */
  public int parameterCount() {
    return Syntax.nodes(syntax, node -> true).stream()
        .mapToInt(node -> node instanceof SqlDynamicParam parameter ? parameter.getIndex() + 1 : 0)
        .max()
        .orElse(0);
  }

  public SqlNode syntax() {
    return syntax;
  }

  public List<String> columnNames() {
    return columnNames;
  }

  /** Some columns of this query, given the names of them all. */
  public Query showing(List<String> all, List<String> shown) {
    SqlParserPos nowhere = SqlParserPos.ZERO;
    Function<List<String>, List<SqlNode>> identifiers =
        names -> names.stream().<SqlNode>map(name -> new SqlIdentifier(name, nowhere)).toList();
    List<SqlNode> aliased = new ArrayList<>(List.of(syntax, new SqlIdentifier("whole", nowhere)));
    aliased.addAll(identifiers.apply(all));
    return of(
        Syntax.select(
            identifiers.apply(shown), SqlStdOperatorTable.AS.createCall(nowhere, aliased)));
  }
}
