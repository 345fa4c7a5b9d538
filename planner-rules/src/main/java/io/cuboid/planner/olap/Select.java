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
final class Select {
  private final @Nullable Phrase from;
  final List<String> hints = new ArrayList<>();
  final List<Phrase> items = new ArrayList<>();
  final List<Phrase> where = new ArrayList<>();
  final List<Phrase> groupBy = new ArrayList<>();
  final List<Phrase> qualify = new ArrayList<>();
  final List<Phrase> orderBy = new ArrayList<>();
  Optional<Phrase> limit = Optional.empty();

  Select(@Nullable Phrase from) {
    this.from = from;
  }

  /** An empty SELECT from this one's rows. */
  Select around(String alias) {
    return new Select(new Phrase(syntax(), "(" + sql() + ")").as(alias));
  }

  Query query() {
    return Query.of(syntax());
  }

  String sql() {
    StringJoiner lines = new StringJoiner("\n");
    lines.add("SELECT " + (hints.isEmpty() ? "" : comment() + " ") + Phrase.listed(items));
    if (from != null) {
      lines.add("FROM " + from.sql());
    }
    if (!where.isEmpty()) {
      lines.add("WHERE " + Phrase.allOf(where).sql());
    }
    if (!groupBy.isEmpty()) {
      lines.add("GROUP BY " + Phrase.listed(groupBy));
    }
    if (!qualify.isEmpty()) {
      lines.add("QUALIFY " + Phrase.allOf(qualify).sql());
    }
    if (!orderBy.isEmpty()) {
      lines.add("ORDER BY " + Phrase.listed(orderBy));
    }
    limit.ifPresent(count -> lines.add("LIMIT " + count.sql()));
    return lines.toString();
  }

  private SqlNode syntax() {
    SqlSelect select =
        new SqlSelect(
            ZERO,
            null,
            Phrase.nodes(items),
            from == null ? null : from.syntax(),
            where.isEmpty() ? null : Phrase.allOf(where).syntax(),
            groupBy.isEmpty() ? null : Phrase.nodes(groupBy),
            null,
            null,
            qualify.isEmpty() ? null : Phrase.allOf(qualify).syntax(),
            null,
            null,
            null,
            hints.isEmpty() ? null : SqlNodeList.of(Syntax.text(ZERO, comment())));
    return new SqlOrderBy(
        ZERO, select, Phrase.nodes(orderBy), null, limit.map(Phrase::syntax).orElse(null));
  }

  private String comment() {
    return "/*+ " + String.join(" ", hints) + " */";
  }
}
