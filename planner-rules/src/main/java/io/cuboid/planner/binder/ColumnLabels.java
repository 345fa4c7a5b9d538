package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.type.Values;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;

/** Names a result column that has no alias, much as DuckDB does: {@code sum((a + 1))}. */
final class ColumnLabels {
  private static final int MAX_LENGTH = 256;
  private static final Set<String> INFIX =
      Set.of("and", "or", "like", "ilike", Syntax.NOT_DISTINCT);

  private final StringBuilder text = new StringBuilder();

  private ColumnLabels() {}

  /** A column keeps the spelling that it has in its table. */
  static String of(SqlNode expression, List<Field> fields) {
    if (expression instanceof SqlIdentifier column) {
      List<String> qualifier = column.names.subList(0, column.names.size() - 1);
      String name = column.names.get(qualifier.size());
      return Field.find(fields, qualifier, name, column.getParserPosition())
          .map(Field::name)
          .orElse(name);
    }
    String label = new ColumnLabels().add(expression).text.toString();
    return label.length() <= MAX_LENGTH
        ? label
        : label.substring(0, label.offsetByCodePoints(MAX_LENGTH, -3)) + "...";
  }

  private ColumnLabels add(String words) {
    text.append(words);
    return this;
  }

  private ColumnLabels add(List<SqlNode> nodes, String separator) {
    for (int index = 0; index < nodes.size() && text.length() <= MAX_LENGTH; index++) {
      add(index == 0 ? "" : separator).add(nodes.get(index));
    }
    return this;
  }

  private ColumnLabels add(SqlNode node) {
    if (text.length() > MAX_LENGTH) {
      return this;
    }
    if (node instanceof SqlIdentifier name) {
      return add(String.join(".", name.names));
    }
    if (node instanceof SqlCharStringLiteral literal) {
      return add("'" + literal.getValueAs(String.class).replace("'", "''") + "'");
    }
    if (node instanceof SqlLiteral literal) {
      return add(Objects.requireNonNullElse(literal.toValue(), "NULL"));
    }
    if (node instanceof SqlNodeList list) {
      return add(list, ", ");
    }
    if (node instanceof SqlDynamicParam parameter) {
      return add("$" + (parameter.getIndex() + 1));
    }
    return node.isA(SqlKind.QUERY) ? add("(SELECT ...)") : call((SqlCall) node);
  }

  private ColumnLabels call(SqlCall call) {
    if (call.getOperator() instanceof Syntax.Value value) {
      Object constant = value.literal().value();
      return add(
          constant == null
              ? value.literal().type().toString()
              : Values.toText(constant, value.literal().type()));
    }
    String name = Syntax.name(call);
    String upper = name.toUpperCase(Locale.ROOT);
    List<SqlNode> operands = call.getOperandList();
    return switch (name) {
      case "cast", "try_cast" -> add(upper + "(").add(operands, " AS ").add(")");
      case "negate" -> add("-(").add(operands.get(0)).add(")");
      case "not" -> add("(NOT ").add(operands.get(0)).add(")");
      case "is null", "is true", "is false" -> add("(").add(operands.get(0)).add(" " + upper + ")");
      case "in" -> add("(").add(operands, " IN (").add("))");
      case "between" ->
          add("(")
              .add(operands.get(0))
              .add(" BETWEEN ")
              .add(operands.subList(1, 3), " AND ")
              .add(")");
      case "case" -> choice(operands);
      case "filter" -> add(operands, " FILTER (WHERE ").add(")");
      case "within group" -> add(operands, " WITHIN GROUP (ORDER BY ").add(")");
      case "desc", "nulls first", "ignore nulls" -> add(operands.get(0)).add(" " + upper);
      case "over" -> add(operands, " OVER ");
      case "window" -> window((SqlWindow) call);
      case Syntax.EXISTS -> add("EXISTS").add(operands.get(0));
      case Syntax.ANY ->
          add("(")
              .add(operands.get(0))
              .add(" " + call.<SqlLiteral>operand(1).toValue() + " ANY(SELECT ...))");
      default ->
          INFIX.contains(name) || !Character.isLetter(name.charAt(0))
              ? add("(").add(operands, " " + upper + " ").add(")")
              : add(name.equals("count") && operands.isEmpty() ? "count_star" : name)
                  .add(call.getFunctionQuantifier() == null ? "(" : "(DISTINCT ")
                  .add(operands, ", ")
                  .add(")");
    };
  }

  private ColumnLabels choice(List<SqlNode> operands) {
    add("CASE");
    for (int branch = 0; branch + 1 < operands.size() && text.length() <= MAX_LENGTH; branch += 2) {
      add(" WHEN ").add(operands.subList(branch, branch + 2), " THEN ");
    }
    return add(" ELSE ").add(operands.get(operands.size() - 1)).add(" END");
  }

  private ColumnLabels window(SqlWindow window) {
    List<SqlNode> partition = window.getPartitionList();
    List<SqlNode> order = window.getOrderList();
    add(partition.isEmpty() ? "(" : "(PARTITION BY ").add(partition, ", ");
    return add(order.isEmpty() ? "" : partition.isEmpty() ? "ORDER BY " : " ORDER BY ")
        .add(order, ", ")
        .add(")");
  }
}
