package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Parser;
import io.cuboid.planner.parser.Query;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The rows of a table that a statement changes: those that pass its WHERE, or all. */
public record TargetRows(QualifiedName table, Optional<Name> alias, Optional<Value> condition) {
  /** An expression over the table's columns. */
  public static final class Value {
    private final SqlNode syntax;

    Value(SqlNode syntax) {
      this.syntax = syntax;
    }

    public static Value column(String name) {
      return new Value(new SqlIdentifier(name, SqlParserPos.ZERO));
    }
  }

  public TargetRows all() {
    return new TargetRows(table, alias, Optional.empty());
  }

  /** A query for {@code values} in these rows, which looks the table up in {@code schema}. */
  public Query select(List<Value> values, String schema) {
    SqlParserPos position = table.name().position();
    SqlSelect select = (SqlSelect) Parser.query("SELECT * FROM t");
    select.setSelectList(
        new SqlNodeList(values.stream().map(value -> value.syntax).toList(), position));
    select.setFrom(
        SqlStdOperatorTable.AS.createCall(
            position,
            new SqlIdentifier(List.of(schema, table.name().text()), position),
            new SqlIdentifier(alias.orElse(table.name()).text(), position)));
    condition.ifPresent(where -> select.setWhere(where.syntax));
    return Query.of(select);
  }

  /** A query for the condition's value in each row of another table. */
  public Query testOn(QualifiedName other) {
    SqlSelect select = (SqlSelect) Parser.query("SELECT * FROM t");
    select.setSelectList(SqlNodeList.of(condition.orElseThrow().syntax));
    select.setFrom(other.identifier());
    return Query.of(select);
  }
}
