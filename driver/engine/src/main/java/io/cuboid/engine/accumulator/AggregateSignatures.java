package io.cuboid.engine.accumulator;

import static io.cuboid.engine.signature.FunctionSignature.is;

import io.cuboid.engine.signature.FunctionSignature;
import io.cuboid.engine.signature.FunctionSignature.Typed;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The signatures of the built-in aggregates. */
final class AggregateSignatures {
  static final FunctionSignature COUNT =
      new FunctionSignature(
          List.of("(*)", "(value)"),
          arguments -> arguments.size() <= 1 ? new Typed(Type.BIGINT, arguments) : null);

  static final FunctionSignature SUM = FunctionSignature.unary("number", AggregateSignatures::sum);

  static final FunctionSignature AVERAGE =
      FunctionSignature.unary(
          "number", value -> sum(value) == null ? null : new Typed(Type.DOUBLE, summand(value)));

  static final FunctionSignature INTEGER_TO_SAME =
      FunctionSignature.unary(
          "integer", value -> is(value, Type::isInteger) ? new Typed(value.type(), value) : null);

  static final FunctionSignature VALUE_BY_KEY =
      new FunctionSignature(
          List.of("(value, key)"),
          arguments ->
              arguments.size() == 2 ? new Typed(arguments.get(0).type(), arguments) : null);

  static final FunctionSignature MEDIAN =
      FunctionSignature.unary("value", AggregateSignatures::median);

  static final FunctionSignature CONTINUOUS_QUANTILE =
      quantile(
          "number",
          value -> is(value, Type::isNumeric) || isTemporal(value.type()) ? median(value) : null);

  static final FunctionSignature DISCRETE_QUANTILE =
      quantile("value", value -> new Typed(value.type(), value));

  static final FunctionSignature CONCATENATION =
      new FunctionSignature(
          List.of("(text)", "(text, separator)"), AggregateSignatures::concatenation);

  private AggregateSignatures() {}

  static FunctionSignature condition(Type result) {
    return FunctionSignature.unary(
        "condition",
        value ->
            is(value, Type.BOOLEAN::equals) ? new Typed(result, value.as(Type.BOOLEAN)) : null);
  }

  static final FunctionSignature BITMAP_AND_MASK =
      new FunctionSignature(
          List.of("(bitmap, mask)"),
          arguments ->
              arguments.stream()
                      .map(Expr::type)
                      .toList()
                      .equals(List.of(Type.VARBINARY, Type.BIGINT))
                  ? new Typed(Type.VARCHAR, arguments)
                  : null);

  static FunctionSignature bitmap(Type result) {
    return FunctionSignature.unary(
        "integer or bitmap",
        value ->
            Set.of(Type.INTEGER, Type.VARBINARY).contains(value.type())
                ? new Typed(result, value)
                : null);
  }

  /** The signature of an aggregate that casts its arguments to DOUBLE and gives a DOUBLE. */
  static FunctionSignature doubles(String... parameters) {
    return new FunctionSignature(
        List.of("(" + String.join(", ", parameters) + ")"),
        arguments ->
            arguments.size() == parameters.length
                    && arguments.stream().allMatch(value -> is(value, Type::isNumeric))
                ? new Typed(Type.DOUBLE, arguments.stream().map(a -> a.as(Type.DOUBLE)).toList())
                : null);
  }

  /** Arguments that are cast to the parameters' types. */
  static FunctionSignature casting(List<Type> parameters, Type result) {
    return new FunctionSignature(
        List.of(
            parameters.stream().map(Type::toString).collect(Collectors.joining(", ", "(", ")"))),
        arguments ->
            arguments.size() == parameters.size()
                ? new Typed(
                    result,
                    IntStream.range(0, parameters.size())
                        .mapToObj(i -> arguments.get(i).as(parameters.get(i)))
                        .toList())
                : null);
  }

  private static Expr summand(Expr value) {
    return is(value, Type.BOOLEAN::equals) ? value.as(Type.INTEGER) : value;
  }

  private static @Nullable Typed sum(Expr argument) {
    Expr value = summand(argument);
    return switch (value.type().kind()) {
      case TINYINT, SMALLINT, INTEGER -> new Typed(Type.BIGINT, value);
      case BIGINT, DECIMAL -> new Typed(Type.decimal(Type.MAX_DIGITS, value.type().scale()), value);
      case REAL, DOUBLE -> new Typed(Type.DOUBLE, value);
      default -> null;
    };
  }

  static boolean isTemporal(Type type) {
    return Set.of(Type.DATE, Type.TIME, Type.TIMESTAMP).contains(type);
  }

  /** Integers and dates are widened, since the median may lie between two of them. */
  private static Typed median(Expr value) {
    Type type = value.type();
    // A sum of integers has the widest decimal without a fraction, which could not hold a half.
    boolean whole = type.isInteger() || type.equals(Type.decimal(Type.MAX_DIGITS, 0));
    Type result = whole ? Type.DOUBLE : type.equals(Type.DATE) ? Type.TIMESTAMP : type;
    return new Typed(result, value.as(result));
  }

  private static FunctionSignature quantile(String parameter, FunctionSignature.UnaryRule rule) {
    return new FunctionSignature(
        List.of("(" + parameter + ", fraction)"),
        arguments -> {
          Typed typed = arguments.size() == 2 ? rule.apply(arguments.get(0)) : null;
          if (typed == null || !arguments.get(1).type().isNumeric()) {
            return null;
          }
          Object fraction = FunctionSignature.constant(arguments.get(1), "fraction of a quantile");
          if (!(fraction instanceof Number number && Math.abs(number.doubleValue()) <= 1)) {
            throw SqlState.BAD_ARGUMENT.error(
                "The fraction of a quantile must be from -1 to 1, not " + fraction);
          }
          return new Typed(typed.type(), typed.arguments().get(0), arguments.get(1));
        });
  }

  private static @Nullable Typed concatenation(List<Expr> arguments) {
    if (arguments.isEmpty() || arguments.size() > 2) {
      return null;
    }
    Expr separator = arguments.size() == 2 ? arguments.get(1) : new Expr.Literal(",", Type.VARCHAR);
    return is(separator, Type.VARCHAR::equals)
        ? new Typed(Type.VARCHAR, arguments.get(0).as(Type.VARCHAR), separator.as(Type.VARCHAR))
        : null;
  }
}
