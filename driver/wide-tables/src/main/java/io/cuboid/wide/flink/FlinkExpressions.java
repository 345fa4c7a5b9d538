package io.cuboid.wide.flink;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.extension.ScalarFunction;
import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Expressions in Flink SQL, from an allow-list. Whatever could give another value is refused. */
final class FlinkExpressions {
  private static final Map<String, Integer> PLACES_IN_TEXT =
      Map.of("year", 1, "month", 6, "day", 9, "hour", 12, "minute", 15);
  private static final Map<String, Integer> DATE_PART_DIGITS =
      Map.of("year", 4, "quarter", 1, "month", 2, "day", 2, "hour", 2, "minute", 2);

  private final List<String> columns;

  /** The users' functions that have been called, by their names in Flink. */
  final Map<String, ScalarFunction.OnFlink> functions = new TreeMap<>();

  /** Takes the SQL of each input column. */
  FlinkExpressions(List<String> columns) {
    this.columns = columns;
  }

  static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  static String text(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static String type(Type type) {
    return switch (type.kind()) {
      case VARCHAR -> "STRING";
      case VARBINARY -> "BYTES";
      case TIMESTAMP -> "TIMESTAMP(6)";
      case NULL, REAL, TIME -> throw refusal("a value of the type " + type);
      default -> type.toString();
    };
  }

  /** The cast keeps Flink from padding text and from choosing a number's type. */
  static String literal(@Nullable Object value, Type type) {
    if (value instanceof byte[] bytes) {
      return "CAST(X'" + HexFormat.of().formatHex(bytes) + "' AS BYTES)";
    }
    return "CAST("
        + (value == null ? "NULL" : unicode(Values.toText(value, type)))
        + " AS "
        + type(type)
        + ")";
  }

  private static String unicode(String text) {
    if (text.chars().allMatch(unit -> unit >= ' ' && unit <= '~')) {
      return text(text);
    }
    return "U&"
        + text(
            text.chars()
                .mapToObj(
                    unit ->
                        unit >= ' ' && unit <= '~' && unit != '\\'
                            ? Character.toString(unit)
                            : "\\%04X".formatted(unit))
                .collect(Collectors.joining()));
  }

  static CuboidException refusal(String what) {
    return SqlState.NOT_SUPPORTED.error(
        "It cannot run on Flink, which may not give the same result for " + what);
  }

  String of(Expr value) {
    List<String> operands = value.operands().stream().map(this::of).toList();
    if (value instanceof Expr.ColumnRef column) {
      return columns.get(column.index());
    } else if (value instanceof Expr.Literal literal) {
      return literal(literal.value(), literal.type());
    } else if (value instanceof Expr.Cast cast) {
      return cast(cast, operands.get(0));
    } else if (value instanceof Expr.Call call) {
      return call(call, operands);
    } else if (value instanceof Expr.Case choice) {
      int count = choice.conditions().size();
      return IntStream.range(0, count)
          .mapToObj(at -> " WHEN " + operands.get(at) + " THEN " + operands.get(count + at))
          .collect(Collectors.joining("", "CASE", " ELSE " + operands.get(2 * count) + " END"));
    } else if (value instanceof Expr.Compare compare) {
      requireComparable(
          compare.left().type(),
          Set.of(Comparison.EQUAL, Comparison.NOT_EQUAL, Comparison.NOT_DISTINCT)
              .contains(compare.comparison()));
      return infix(compare.comparison().symbol(), operands);
    } else if (value instanceof Expr.In in) {
      requireComparable(in.operand().type(), true);
      return infix(
          "OR", in.values().stream().map(each -> operands.get(0) + " = " + of(each)).toList());
    } else if (value instanceof Expr.IsNull) {
      return "(" + operands.get(0) + " IS NULL)";
    }
    return value instanceof Expr.Not
        ? "(NOT " + operands.get(0) + ")"
        : infix(value instanceof Expr.And ? "AND" : "OR", operands);
  }

  private static void requireComparable(Type type, boolean equality) {
    if (type.isFloating() || (!equality && type.layout() == Layout.BYTES)) {
      throw refusal("this comparison of " + type);
    }
  }

  /**
   * A fact's key is cast to the main fact's key type. A value that does not fit could match no row
   * anyway.
   */
  private static String cast(Expr.Cast cast, String operand) {
    Type from = cast.operand().type();
    Type to = cast.type();
    boolean widens =
        from.isExact()
            && to.isExact()
            && from.scale() <= to.scale()
            && (fits(digits(cast.operand()), to)
                || Coercion.commonType(from, to).equals(Optional.of(to)));
    boolean dated = Set.of(Type.DATE, Type.TIMESTAMP).containsAll(List.of(from, to));
    boolean spelt = to.equals(Type.VARCHAR) && (from.isInteger() || from.equals(Type.DATE));
    if (!widens && !dated && !spelt) {
      throw refusal("a cast from " + from + " to " + to);
    }
    return typed(to.equals(Type.DATE) ? piece(operand, 1, "yyyy-mm-dd".length()) : operand, cast);
  }

  private String call(Expr.Call call, List<String> operands) {
    String function = call.function();
    Type first = call.operands().isEmpty() ? Type.NULL : call.operands().get(0).type();
    if (DATE_PART_DIGITS.containsKey(function)
        && (first.equals(Type.DATE) || first.equals(Type.TIMESTAMP))) {
      return typed(
          function.equals("quarter")
              ? "QUARTER(CAST(" + piece(operands.get(0), 1, "yyyy-mm-dd".length()) + " AS DATE))"
              : piece(
                  operands.get(0),
                  Objects.requireNonNull(PLACES_IN_TEXT.get(function)),
                  DATE_PART_DIGITS.get(function)),
          call);
    }
    boolean ofText =
        call.operands().stream().allMatch(operand -> operand.type().equals(Type.VARCHAR));
    return switch (function) {
      case "+", "-", "*" -> arithmetic(call, operands);
      case "coalesce" -> typed("COALESCE(" + String.join(", ", operands) + ")", call);
      case "upper" -> recased(operands.get(0), Character::toUpperCase);
      case "lower" -> recased(operands.get(0), Character::toLowerCase);
      default -> {
        if (ofText && function.equals("||")) {
          yield infix("||", operands);
        } else if (ofText && function.equals("concat")) {
          yield infix(
              "||", operands.stream().map(operand -> "COALESCE(" + operand + ", '')").toList());
        } else if (ofText && function.equals("length")) {
          yield typed("CHAR_LENGTH(" + operands.get(0) + ")", call);
        }
        yield usersFunction(call, operands);
      }
    };
  }

  /**
   * A substring of a timestamp's text, since Flink's own arithmetic rounds a time before 1970 the
   * wrong way.
   */
  private static String piece(String moment, int start, int length) {
    return "SUBSTR(CAST(CAST(%s AS TIMESTAMP(6)) AS STRING), %d, %d)"
        .formatted(moment, start, length);
  }

  /**
   * Refused unless it cannot overflow: where Cuboid raises an error, Flink wraps around or gives
   * NULL.
   */
  private static String arithmetic(Expr.Call call, List<String> operands) {
    boolean exact =
        call.operands().size() == 2
            && call.operands().stream().allMatch(operand -> operand.type().isExact());
    int declared =
        exact
            ? call.operands().stream()
                .mapToInt(operand -> operand.type().asDecimal().precision())
                .sum()
            : 0;
    if (!exact
        || !fits(digits(call), call.type())
        || (!call.type().isInteger() && declared >= Type.MAX_DIGITS)) {
      throw refusal(
          "this '"
              + call.function()
              + "', which is not exact or could overflow "
              + call.type()
              + "; cast its operands to a wider exact type");
    }
    return typed(
        infix(
            call.function(),
            call.type().isInteger()
                ? operands.stream().map(operand -> typed(operand, call)).toList()
                : operands),
        call);
  }

  /** The most digits before the point. */
  private static int digits(Expr value) {
    if (value instanceof Expr.Literal literal && literal.value() != null) {
      return new BigDecimal(literal.value().toString()).toBigInteger().abs().toString().length();
    }
    int declared = value.type().asDecimal().precision() - value.type().scale();
    if (!value.operands().stream().allMatch(operand -> operand.type().isExact())) {
      return value instanceof Expr.Call call
          ? DATE_PART_DIGITS.getOrDefault(call.function(), declared)
          : declared;
    }
    IntStream operands = value.operands().stream().mapToInt(FlinkExpressions::digits);
    return switch (value instanceof Expr.Call call
        ? call.function()
        : value instanceof Expr.Cast ? "cast" : "") {
      case "+", "-" -> operands.max().orElseThrow() + 1;
      case "*", "cast" -> operands.sum();
      default -> declared;
    };
  }

  /** Not every number with as many digits as an integer type has fits it. */
  private static boolean fits(int digits, Type type) {
    return digits + (type.isInteger() ? 1 : 0) <= type.asDecimal().precision() - type.scale();
  }

  /** Flink's own UPPER and LOWER follow its JVM's locale, and turn some letters into two. */
  private static String recased(String operand, IntUnaryOperator change) {
    int[] letters =
        IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
            .filter(code -> change.applyAsInt(code) != code)
            .toArray();
    int[] changed = IntStream.of(letters).map(change).toArray();
    return "TRANSLATE(%s, %s, %s)"
        .formatted(
            operand,
            text(new String(letters, 0, letters.length)),
            text(new String(changed, 0, changed.length)));
  }

  private String usersFunction(Expr.Call call, List<String> operands) {
    ScalarFunction.OnFlink twin =
        ServiceLoader.load(ScalarFunction.class, ScalarFunction.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .filter(function -> function.name().equalsIgnoreCase(call.function()))
            .findFirst()
            .orElseThrow(() -> refusal("the function " + call.function()))
            .onFlink()
            .orElseThrow(
                () ->
                    refusal(
                        "the function "
                            + call.function()
                            + ", whose onFlink() names no class and jar"));
    String name = name("cuboid_" + call.function());
    functions.put(name, twin);
    String result = typed(name + "(" + String.join(", ", operands) + ")", call);
    return operands.isEmpty()
        ? result
        : "CASE WHEN "
            + infix("AND", operands.stream().map(operand -> operand + " IS NOT NULL").toList())
            + " THEN "
            + result
            + " END";
  }

  private static String typed(String sql, Expr like) {
    return "CAST(" + sql + " AS " + type(like.type()) + ")";
  }

  private static String infix(String operator, List<String> operands) {
    return "(" + String.join(" " + operator + " ", operands) + ")";
  }
}
