package io.cuboid.adapter.kylin;

import static java.util.stream.Collectors.joining;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.RemoteComparisons;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The allow-list of Kylin's SQL. It can be short: the columns of a key or condition that is refused
 * become keys themselves, and the engine computes it over those finer groups.
 */
final class KylinSqlWriter {
  /** Kylin edits a query's text before parsing it, and pads literals when it compares two. */
  private static final Pattern PLAIN_TEXT =
      Pattern.compile("(?!.*--)(?! )[\\p{L}\\p{N}_@:/+ -]+(?<! )");

  /** The longest IN list that is sent, since Kylin turns a list into a tree of ORs. */
  private static final int MAX_LIST = 1000;

  private final KylinTable table;
  private final List<Integer> fields;

  KylinSqlWriter(Plan.Scan scan) {
    table = (KylinTable) scan.table();
    fields = scan.fields();
  }

  String from(List<Expr> conditions) {
    String from = " FROM " + quote(table.meta().schema()) + "." + quote(table.meta().name());
    return conditions.isEmpty() ? from : from + " WHERE " + join(conditions, " AND ");
  }

  String column(Expr expression) {
    return quote(name(expression));
  }

  String name(Expr expression) {
    if (!(expression instanceof Expr.ColumnRef reference)) {
      throw new UnsupportedPushdown("a cube holds columns, not values computed from them");
    }
    KylinClient.ColumnMeta column = table.meta().columns().get(fields.get(reference.index()));
    if (KylinTable.typeOf(column).isEmpty()) {
      throw new UnsupportedPushdown("'" + column.name() + "' has a type that Cuboid lacks");
    }
    return column.name();
  }

  private String join(List<Expr> conditions, String operator) {
    return conditions.stream().map(this::condition).collect(joining(operator));
  }

  private String condition(Expr condition) {
    if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      return "("
          + join(condition.operands(), condition instanceof Expr.And ? " AND " : " OR ")
          + ")";
    } else if (condition instanceof Expr.Not not) {
      return "NOT (" + condition(not.operand()) + ")";
    } else if (condition instanceof Expr.IsNull test) {
      return column(test.operand()) + " IS NULL";
    } else if (condition instanceof Expr.Compare compare) {
      return comparison(RemoteComparisons.constantLast(compare));
    } else if (condition instanceof Expr.In in && !in.values().isEmpty()) {
      if (in.values().size() > MAX_LIST) {
        throw new UnsupportedPushdown("Kylin is sent lists of at most " + MAX_LIST + " values");
      }
      Expr operand = RemoteComparisons.withoutWidening(in.operand());
      return in.values().stream()
          .map(value -> literal(value, operand.type()))
          .collect(joining(", ", column(operand) + " IN (", ")"));
    }
    throw new UnsupportedPushdown("Kylin is sent only comparisons of a column with constants");
  }

  private String comparison(Expr.Compare compare) {
    Comparison comparison = compare.comparison();
    Expr operand = RemoteComparisons.withoutWidening(compare.left());
    boolean equality = comparison == Comparison.EQUAL || comparison == Comparison.NOT_EQUAL;
    if (comparison == Comparison.NOT_DISTINCT
        || (operand.type().equals(Type.VARCHAR) && !equality)) {
      throw new UnsupportedPushdown(
          "Kylin's " + comparison.symbol() + " is not known to agree with Cuboid's");
    }
    return column(operand)
        + " "
        + comparison.symbol()
        + " "
        + literal(compare.right(), operand.type());
  }

  private static String literal(Expr expression, Type column) {
    if (!(expression instanceof Expr.Literal literal) || literal.value() == null) {
      throw new UnsupportedPushdown("Kylin compares a column only with constants other than NULL");
    }
    Object value = literal.value();
    String text = Values.toText(value, literal.type());
    if (value instanceof String && PLAIN_TEXT.matcher(text).matches()) {
      return "'" + text + "'";
    } else if (literal.type().isExact() && fits(new BigDecimal(text), column)) {
      return new BigDecimal(text).setScale(column.scale()).toPlainString();
    } else if (value instanceof LocalDate date) {
      RemoteComparisons.requireCommonEra(date);
      return "DATE '" + text + "'";
    } else if (value instanceof LocalDateTime time
        && time.equals(time.withNano(0))
        && column.equals(Type.TIMESTAMP)) {
      RemoteComparisons.requireCommonEra(time.toLocalDate());
      return "TIMESTAMP '" + text + "'";
    }
    throw new UnsupportedPushdown("Kylin may not read the constant as Cuboid does");
  }

  /** Whether Kylin has no need to convert the number, which it might round. */
  private static boolean fits(BigDecimal number, Type column) {
    Type digits = column.asDecimal();
    BigDecimal bound =
        BigDecimal.TEN.pow(digits.precision() - digits.scale() - (column.isInteger() ? 1 : 0));
    return number.stripTrailingZeros().scale() <= digits.scale()
        && number.abs().compareTo(bound) < 0;
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
