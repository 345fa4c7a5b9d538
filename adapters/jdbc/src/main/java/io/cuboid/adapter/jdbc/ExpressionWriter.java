package io.cuboid.adapter.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.remote.RemoteComparisons;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The allow-list of expressions: writes those that mean the same in the server, refuses others. */
final class ExpressionWriter {
  /** The longest IN list that Oracle takes. */
  private static final int MAX_PORTABLE_LIST = 1000;

  private final Dialect dialect;
  private final List<RemoteColumn> columns;

  ExpressionWriter(Dialect dialect, List<RemoteColumn> columns) {
    this.dialect = dialect;
    this.columns = columns;
  }

  /**
   * A condition for WHERE. False and NULL are alike there, so a looser test that an index can serve
   * may be added.
   */
  String filter(Expr condition) {
    if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      return condition.operands().stream()
          .map(this::filter)
          .collect(joining(condition instanceof Expr.And ? " AND " : " OR ", "(", ")"));
    }
    String exact = value(condition);
    return indexHint(condition).map(hint -> "(" + hint + " AND " + exact + ")").orElse(exact);
  }

  /** A key to group or sort by. Refused if the server might not tell all its values apart. */
  String grouped(Expr key) {
    if (maxBytes(key) > dialect.groupedBytes()) {
      throw new UnsupportedPushdown(
          "the server groups and sorts by only the first "
              + dialect.groupedBytes()
              + " bytes of a value");
    }
    return value(key);
  }

  /** A column of a result. */
  RemoteColumn column(Expr expression, Column result) {
    return expression instanceof Expr.ColumnRef column
        ? columns.get(column.index()).as(result)
        : RemoteColumn.computed(result, value(expression), maxBytes(expression));
  }

  /** A value that compares as in Cuboid, and that needs no parentheses as an operand. */
  String value(Expr expression) {
    if (!dialect.has(DialectFeature.EXPRESSIONS) && !isElementary(expression)) {
      throw new UnsupportedPushdown(
          "only comparisons of exact numbers are known to mean the same in the server");
    }
    if (expression instanceof Expr.ColumnRef column) {
      return shifted(columns.get(column.index()));
    } else if (expression instanceof Expr.Literal literal) {
      return literal(literal);
    } else if (expression instanceof Expr.Cast cast) {
      return cast(cast);
    } else if (expression instanceof Expr.Call call) {
      return call(call);
    } else if (expression instanceof Expr.Case choice) {
      return choice(choice);
    } else if (expression instanceof Expr.Compare compare) {
      return compare(RemoteComparisons.constantLast(compare));
    } else if (expression instanceof Expr.In in) {
      return in(in);
    } else if (expression instanceof Expr.IsNull test) {
      return "(" + stored(test.operand()) + " IS NULL)";
    } else if (expression instanceof Expr.Not not) {
      return "(NOT " + value(not.operand()) + ")";
    }
    return expression.operands().stream()
        .map(this::value)
        .collect(joining(expression instanceof Expr.And ? " AND " : " OR ", "(", ")"));
  }

  /** Whether every SQL server can compute this node, given operands that every server can too. */
  private static boolean isElementary(Expr expression) {
    if (expression instanceof Expr.Literal literal) {
      return isNumber(literal);
    } else if (expression instanceof Expr.Compare compare) {
      return compare.left().type().isExact()
          && compare.comparison() != Comparison.NOT_DISTINCT
          && Stream.of(compare.left(), compare.right()).allMatch(ExpressionWriter::isElementary);
    } else if (expression instanceof Expr.In in) {
      return !in.values().isEmpty()
          && in.values().size() <= MAX_PORTABLE_LIST
          && in.values().stream().allMatch(ExpressionWriter::isNumber);
    } else if (expression instanceof Expr.IsNull || expression instanceof Expr.Cast) {
      Expr operand = expression.operands().get(0);
      return operand.type().isExact() && !expression.type().isFloating();
    }
    return expression instanceof Expr.ColumnRef || expression instanceof Expr.Condition;
  }

  private static boolean isNumber(Expr.Literal literal) {
    return literal.type().isExact() && literal.value() != null;
  }

  private String shifted(RemoteColumn column) {
    ZoneId zone = column.zone();
    if (zone == null) {
      return column.comparable();
    }
    if (zone.normalized() instanceof ZoneOffset offset) {
      return dialect.plusSeconds(column.comparable(), offset.getTotalSeconds());
    }
    throw new UnsupportedPushdown("the server may not know the clock changes of " + zone);
  }

  private String cast(Expr.Cast cast) {
    Type from = cast.operand().type();
    if (from.equals(Type.TIMESTAMP) && cast.type().equals(Type.DATE)) {
      return dateFunction("date", cast.operand());
    }
    // Engines compute in doubles too, and either may round the last digit.
    boolean toDouble =
        from.isExact()
            && cast.type().equals(Type.DOUBLE)
            && dialect.has(DialectFeature.CHECKED_ARITHMETIC);
    if (!toDouble && RemoteComparisons.withoutWidening(cast) == cast) {
      throw new UnsupportedPushdown(
          "the server casts " + cast.operand().type() + " to " + cast.type() + " by its own rules");
    }
    return dialect.cast(value(cast.operand()), cast.type());
  }

  private String call(Expr.Call call) {
    List<Expr> operands = call.operands();
    boolean checked = dialect.has(DialectFeature.CHECKED_ARITHMETIC);
    boolean divides = call.function().equals("/");
    if (checked
        && (divides || ArithmeticCheck.isOperation(call))
        && operands.stream().allMatch(operand -> operand.type().equals(Type.DOUBLE))) {
      String right = value(operands.get(1));
      return "(%s %s %s + 0e0)"
          .formatted(
              value(operands.get(0)),
              call.function(),
              divides ? "NULLIF(" + right + ", 0e0)" : right);
    }
    if (call.function().equals("coalesce") && operands.size() > 1) {
      return operands.stream().map(this::value).collect(joining(", ", "COALESCE(", ")"));
    }
    if (call.function().equals("elt")) {
      return nth(operands);
    }
    if (ArithmeticCheck.isOperation(call)) {
      ArithmeticCheck.requireExact(call, checked);
      return "(%s %s %s)"
          .formatted(
              term(operands.get(0), call.type()),
              call.function(),
              term(operands.get(1), call.type()));
    }
    if (call.function().equals("like")
        && operands.size() == 2
        && operands.get(1) instanceof Expr.Literal pattern
        && pattern.value() instanceof String text) {
      return "(" + dialect.like(value(operands.get(0)), text) + ")";
    }
    if (call.function().equals("date_trunc")
        && operands.get(0) instanceof Expr.Literal unit
        && unit.value() instanceof String name
        && isDated(operands.get(1))) {
      return dateFunction("start of " + Names.key(name), operands.get(1).as(Type.TIMESTAMP));
    }
    if (operands.size() != 1 || !isDated(operands.get(0))) {
      throw unknown(call.function());
    }
    boolean ofClock = call.function().equals("hour") || call.function().equals("minute");
    Expr moment = operands.get(0);
    return dateFunction(
        call.function(),
        ofClock ? moment.as(Type.TIMESTAMP) : RemoteComparisons.withoutWidening(moment));
  }

  private String dateFunction(String function, Expr moment) {
    return dialect
        .dateForm(function)
        .orElseThrow(() -> unknown(function))
        .replace("@", value(moment));
  }

  private static boolean isDated(Expr value) {
    return value.type().equals(Type.DATE) || value.type().equals(Type.TIMESTAMP);
  }

  private static UnsupportedPushdown unknown(String function) {
    return new UnsupportedPushdown(
        "'" + function + "' is not known to mean the same in the server");
  }

  /**
   * An operand of arithmetic, cast to the result's type. The server would otherwise compute in a
   * column's own type, which may be unsigned or too narrow.
   */
  private String term(Expr operand, Type result) {
    Expr bare = RemoteComparisons.withoutWidening(operand);
    boolean signed =
        bare instanceof Expr.Literal
            || (ArithmeticCheck.isOperation(bare) && bare.type().equals(result));
    return result.isInteger() && signed
        ? value(bare)
        : dialect.cast(value(bare), result.isInteger() ? result : operand.type().asDecimal());
  }

  private String choice(Expr.Case choice) {
    StringBuilder sql = new StringBuilder("CASE");
    for (int branch = 0; branch < choice.conditions().size(); branch++) {
      sql.append(" WHEN ").append(value(choice.conditions().get(branch)));
      sql.append(" THEN ").append(value(choice.results().get(branch)));
    }
    return sql.append(" ELSE ").append(value(choice.otherwise())).append(" END").toString();
  }

  /**
   * Writes {@code elt}, as which {@code GROUPING} and similar functions pick a value by the
   * grouping set's number.
   */
  private String nth(List<Expr> operands) {
    return IntStream.range(1, operands.size())
        .mapToObj(at -> " WHEN " + at + " THEN " + value(operands.get(at)))
        .collect(joining("", "CASE " + value(operands.get(0)), " END"));
  }

  private String compare(Expr.Compare compare) {
    if (compare.comparison() == Comparison.NOT_DISTINCT) {
      Expr equal = new Expr.Compare(Comparison.EQUAL, compare.left(), compare.right());
      Expr.And bothNull =
          new Expr.And(List.of(new Expr.IsNull(compare.left()), new Expr.IsNull(compare.right())));
      return "COALESCE(" + value(equal) + ", " + value(bothNull) + ")";
    }
    String symbol = " " + compare.comparison().symbol() + " ";
    String left;
    String right;
    if (compare.right() instanceof Expr.Literal constant) {
      left = stored(compare.left());
      right = beside(compare.left(), constant);
    } else {
      // Exact numbers of any types compare exactly, and a cast would hide an index.
      UnaryOperator<Expr> bare =
          side -> side.type().isExact() ? RemoteComparisons.withoutWidening(side) : side;
      left = value(bare.apply(compare.left()));
      right = value(bare.apply(compare.right()));
    }
    if (compare.left().type().isFloating() && dialect.has(DialectFeature.UNORDERED_NAN)) {
      return "IF(is_nan(%1$s) OR is_nan(%3$s), is_nan(%1$s)%2$sis_nan(%3$s), %1$s%2$s%3$s)"
          .formatted(left, symbol, right);
    }
    return "(" + left + symbol + right + ")";
  }

  private String in(Expr.In in) {
    return in.values().isEmpty()
        ? "FALSE"
        : in.values().stream()
            .map(constant -> beside(in.operand(), constant))
            .collect(joining(", ", "(" + stored(in.operand()) + " IN (", "))"));
  }

  /**
   * The side of a comparison that is no constant: if possible a column as it is stored, which an
   * index can serve.
   */
  private String stored(Expr operand) {
    RemoteColumn column = columnOf(operand);
    return column == null ? value(operand) : column.comparable();
  }

  /** A constant to compare with {@link #stored}. */
  private String beside(Expr operand, Expr.Literal constant) {
    RemoteColumn column = columnOf(operand);
    return column != null
            && column.zone() != null
            && constant.value() instanceof LocalDateTime local
        ? literal(new Expr.Literal(RemoteComparisons.inUtc(local, column.zone()), Type.TIMESTAMP))
        : literal(constant);
  }

  /** The same test on the bare column, which passes at least the same rows. */
  private Optional<String> indexHint(Expr condition) {
    if (condition instanceof Expr.In in && !in.values().isEmpty()) {
      return indexHint(in.operand(), Comparison.EQUAL, in.values());
    }
    if (condition instanceof Expr.Compare written) {
      Expr.Compare compare = RemoteComparisons.constantLast(written);
      if (compare.right() instanceof Expr.Literal constant) {
        return indexHint(compare.left(), compare.comparison(), List.of(constant));
      }
    }
    return Optional.empty();
  }

  private Optional<String> indexHint(
      Expr operand, Comparison comparison, List<Expr.Literal> constants) {
    RemoteColumn column = columnOf(operand);
    boolean helps =
        operand.type().equals(Type.VARCHAR)
            ? comparison == Comparison.EQUAL
            : comparison != Comparison.NOT_EQUAL && comparison != Comparison.NOT_DISTINCT;
    if (column == null || !column.indexable() || !helps) {
      return Optional.empty();
    }
    ZoneId zone = column.zone();
    List<String> values = new ArrayList<>();
    for (Expr.Literal constant : constants) {
      Optional<String> value =
          constant.value() instanceof String text
              ? dialect.collatedText(text, column)
              : Optional.of(beside(operand, constant))
                  .map(sql -> zone == null ? sql : dialect.instant(sql, zone));
      if (value.isEmpty()) {
        return value;
      }
      values.add(value.get());
    }
    String bare = column.reference();
    if (Set.copyOf(values).size() > 1) {
      return Optional.of(bare + " IN (" + String.join(", ", values) + ")");
    }
    // An equality would make the exact test beside it always true.
    return Optional.of(
        operand.type().equals(Type.VARCHAR) && dialect.has(DialectFeature.SUBSTITUTES_EQUALS)
            ? "%1$s >= %2$s AND %1$s <= %2$s".formatted(bare, values.get(0))
            : bare + " " + comparison.symbol() + " " + values.get(0));
  }

  @Nullable RemoteColumn columnOf(Expr operand) {
    return RemoteComparisons.withoutWidening(operand) instanceof Expr.ColumnRef column
        ? columns.get(column.index())
        : null;
  }

  /** An upper bound on the bytes of any text or binary value that the expression gives. */
  long maxBytes(Expr value) {
    if (value.type().layout() != Layout.BYTES) {
      return 0;
    } else if (value instanceof Expr.ColumnRef column) {
      return columns.get(column.index()).maxBytes();
    } else if (value instanceof Expr.Literal literal) {
      return literal(literal).getBytes(UTF_8).length;
    }
    return value.operands().stream().mapToLong(this::maxBytes).max().orElse(0);
  }

  private String literal(Expr.Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return dialect.constant("NULL", literal.type());
    }
    Type type = literal.type();
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? "TRUE" : "FALSE";
      case VARCHAR -> dialect.text((String) value);
      case VARBINARY -> dialect.bytes((byte[]) value);
      case REAL, DOUBLE -> dialect.constant(floating((Double) value), type);
      case DATE, TIMESTAMP -> {
        RemoteComparisons.requireCommonEra(
            value instanceof LocalDateTime time ? time.toLocalDate() : (LocalDate) value);
        yield type + " '" + Values.toText(value, type) + "'";
      }
      case TIME -> "TIME '" + Values.toText(value, type) + "'";
      default -> dialect.constant(Values.toText(value, type), type);
    };
  }

  private static String floating(double value) {
    if (!Double.isFinite(value)) {
      throw new UnsupportedPushdown("the server has no " + value);
    }
    String text = Double.toString(value);
    return text.contains("E") ? text : text + "E0";
  }
}
