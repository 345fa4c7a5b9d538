package io.cuboid.planner.statement;

import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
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
    SqlNode from = new SqlIdentifier(List.of(schema, table.name().text()), position);
    return Query.of(
        Syntax.select(
            values.stream().map(value -> value.syntax).toList(),
            Syntax.as(from, alias.orElse(table.name()).text(), position),
            condition.map(where -> where.syntax).orElse(null),
            null));
  }

  /** A query for the condition's value in each row of another table. */
  public Query testOn(QualifiedName other) {
    return Query.of(Syntax.select(List.of(condition.orElseThrow().syntax), other.identifier()));
  }
}
