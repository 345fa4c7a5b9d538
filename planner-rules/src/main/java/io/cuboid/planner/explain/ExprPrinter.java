package io.cuboid.planner.explain;

import static java.util.stream.Collectors.joining;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Values;
import java.util.List;

/** Spells expressions over some columns much as SQL does, for people to read. */
public final class ExprPrinter {
  private static final int LISTED_VALUES = 20;

  private final List<Column> columns;

  ExprPrinter(List<Column> columns) {
    this.columns = columns;
  }

  public static String of(Expr expression, List<Column> columns) {
    return new ExprPrinter(columns).of(expression);
  }

  String of(Expr expression) {
    if (expression instanceof Expr.ColumnRef column) {
      return columns.get(column.index()).name();
    } else if (expression instanceof Expr.Literal literal) {
      return literal(literal);
    } else if (expression instanceof Expr.Call call) {
      return isInfix(call)
          ? operands(call, " " + call.function() + " ")
          : call.function() + "(" + list(call.operands()) + ")";
    } else if (expression instanceof Expr.Cast cast) {
      return "CAST(" + of(cast.operand()) + " AS " + cast.type() + ")";
    } else if (expression instanceof Expr.Case choice) {
      return choice(choice);
    } else if (expression instanceof Expr.Compare compare) {
      return operands(compare, " " + compare.comparison().symbol() + " ");
    } else if (expression instanceof Expr.In in) {
      return operand(in.operand(), in) + " IN (" + values(in.values()) + ")";
    } else if (expression instanceof Expr.IsNull test) {
      return operand(test.operand(), test) + " IS NULL";
    } else if (expression instanceof Expr.Not not) {
      return "NOT " + operand(not.operand(), not);
    }
    return operands(expression, expression instanceof Expr.And ? " AND " : " OR ");
  }

  String of(AggregateCall call) {
    boolean star = call.arguments().isEmpty() && call.function().equals("count");
    return call.function()
        + "("
        + (call.distinct() ? "DISTINCT " : "")
        + (star ? "*" : list(call.arguments()))
        + (call.order().isEmpty() ? "" : " ORDER BY " + order(call.order()))
        + ")"
        + (call.isFiltered() ? " FILTER (WHERE " + of(call.filter()) + ")" : "");
  }

  String of(WindowCall window) {
    return of(window.call())
        + (window.ignoreNulls() ? " IGNORE NULLS " : " ")
        + window.unit()
        + " FROM "
        + edge(window.start())
        + " TO "
        + edge(window.end());
  }

  String list(List<? extends Expr> expressions) {
    return expressions.stream().map(this::of).collect(joining(", "));
  }

  String order(List<SortKey> keys) {
    return keys.stream()
        .map(
            key ->
                of(key.value())
                    + (key.descending() ? " DESC" : "")
                    + (key.nullsFirst() ? " NULLS FIRST" : ""))
        .collect(joining(", "));
  }

  private String edge(WindowCall.Edge edge) {
    Expr value = edge.value();
    return edge.unbounded() ? "UNBOUNDED" : value == null ? "CURRENT ROW" : of(value);
  }

  private String choice(Expr.Case choice) {
    StringBuilder text = new StringBuilder("CASE");
    for (int branch = 0; branch < choice.conditions().size(); branch++) {
      text.append(" WHEN ").append(of(choice.conditions().get(branch)));
      text.append(" THEN ").append(of(choice.results().get(branch)));
    }
    return text.append(" ELSE ").append(of(choice.otherwise())).append(" END").toString();
  }

  private String values(List<Expr.Literal> values) {
    int more = values.size() - LISTED_VALUES;
    return more <= 0
        ? list(values)
        : list(values.subList(0, LISTED_VALUES)) + " and " + more + " more";
  }

  private String operands(Expr parent, String separator) {
    return parent.operands().stream()
        .map(each -> operand(each, parent))
        .collect(joining(separator));
  }

  private String operand(Expr operand, Expr parent) {
    return looseness(operand) >= looseness(parent) ? "(" + of(operand) + ")" : of(operand);
  }

  /** How weakly an expression holds on to its operands, which decides where brackets go. */
  private static int looseness(Expr expression) {
    if (expression instanceof Expr.And || expression instanceof Expr.Or) {
      return 3;
    }
    if (expression instanceof Expr.Condition) {
      return 2;
    }
    return expression instanceof Expr.Call call && isInfix(call) ? 1 : 0;
  }

  private static boolean isInfix(Expr.Call call) {
    return !Character.isLetter(call.function().charAt(0)) && call.operands().size() > 1;
  }

  private static String literal(Expr.Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return "NULL";
    }
    String text = Values.toText(value, literal.type());
    return switch (literal.type().kind()) {
      case VARCHAR -> "'" + text.replace("'", "''") + "'";
      case DATE, TIME, TIMESTAMP, VARBINARY -> literal.type() + " '" + text + "'";
      default -> text;
    };
  }
}
