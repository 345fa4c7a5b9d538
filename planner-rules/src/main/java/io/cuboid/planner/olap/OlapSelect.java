package io.cuboid.planner.olap;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** A SELECT whose clauses are being filled in. */
final class OlapSelect {
  private final @Nullable SqlFragment from;
  final List<String> hints = new ArrayList<>();
  final List<SqlFragment> items = new ArrayList<>();
  final List<SqlFragment> where = new ArrayList<>();
  final List<SqlFragment> groupBy = new ArrayList<>();
  final List<SqlFragment> qualify = new ArrayList<>();
  final List<SqlFragment> orderBy = new ArrayList<>();
  Optional<SqlFragment> limit = Optional.empty();

  OlapSelect(@Nullable SqlFragment from) {
    this.from = from;
  }

  /** A new, empty SELECT that has this one as its subquery in FROM. */
  OlapSelect around(String alias) {
    return new OlapSelect(new SqlFragment(syntax(), "(" + sql() + ")").as(alias));
  }

  Query query() {
    return Query.of(syntax());
  }

  String sql() {
    StringJoiner lines = new StringJoiner("\n");
    lines.add(
        "SELECT " + (hints.isEmpty() ? "" : comment() + " ") + SqlFragment.commaSeparated(items));
    if (from != null) {
      lines.add("FROM " + from.sql());
    }
    if (!where.isEmpty()) {
      lines.add("WHERE " + SqlFragment.allOf(where).sql());
    }
    if (!groupBy.isEmpty()) {
      lines.add("GROUP BY " + SqlFragment.commaSeparated(groupBy));
    }
    if (!qualify.isEmpty()) {
      lines.add("QUALIFY " + SqlFragment.allOf(qualify).sql());
    }
    if (!orderBy.isEmpty()) {
      lines.add("ORDER BY " + SqlFragment.commaSeparated(orderBy));
    }
    limit.ifPresent(count -> lines.add("LIMIT " + count.sql()));
    return lines.toString();
  }

  private SqlNode syntax() {
    SqlSelect select =
        new SqlSelect(
            ZERO,
            null,
            SqlFragment.nodes(items),
            from == null ? null : from.syntax(),
            where.isEmpty() ? null : SqlFragment.allOf(where).syntax(),
            groupBy.isEmpty() ? null : SqlFragment.nodes(groupBy),
            null,
            null,
            qualify.isEmpty() ? null : SqlFragment.allOf(qualify).syntax(),
            null,
            null,
            null,
            hints.isEmpty() ? null : SqlNodeList.of(Syntax.text(ZERO, comment())));
    return new SqlOrderBy(
        ZERO,
        select,
        SqlFragment.nodes(orderBy),
        null,
        limit.map(SqlFragment::syntax).orElse(null));
  }

  private String comment() {
    return "/*+ " + String.join(" ", hints) + " */";
  }
}
