package io.cuboid.engine.scalar;

import static io.cuboid.spi.expr.FunctionMetadata.Property.NONDETERMINISTIC;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.number.ExactArithmetic;
import io.cuboid.engine.scalar.number.ExactNumbers;
import io.cuboid.engine.scalar.number.Rounding;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** Functions of numbers. Those on doubles follow IEEE 754, so {@code sqrt(-1)} is NaN. */
final class MathFunctions {
  private static final String TWO_INTEGERS = "a INTEGER, b INTEGER";

  private MathFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily("Mathematics");
    defineRounding(family);
    defineAnalysis(family);
    defineIntegers(family);
    family
        .define("random rand", "A random number from 0 up to 1.")
        .with(NONDETERMINISTIC)
        .form("", Type.DOUBLE, Kernel.ofDouble(in -> ThreadLocalRandom.current().nextDouble()));
    return family;
  }

  private static void defineRounding(FunctionFamily family) {
    family
        .define("abs", "The number without its sign.")
        .form("x DECIMAL", "DECIMAL", ScalarDefinition::firstType, ExactArithmetic.ABS)
        .uniform("x NUMBER", "NUMBER", Kernel.ofDouble(in -> Math.abs(in.asDouble(0))));
    family
        .define("sign", "-1, 0 or 1, as the number is negative, zero or positive.")
        .form("x DOUBLE", Type.TINYINT, Kernel.ofLong(in -> (long) Math.signum(in.asDouble(0))));
    family
        .define(
            "round",
            "The number rounded to so many digits after the point, with halves away from zero.")
        .form(
            "x NUMBER, [digits INTEGER]",
            "NUMBER",
            Rounding::resultType,
            Rounding.kernel(RoundingMode.HALF_UP));
    family
        .define("trunc truncate", "The number cut to so many digits after the point.")
        .form(
            "x NUMBER, [digits INTEGER]",
            "NUMBER",
            Rounding::resultType,
            Rounding.kernel(RoundingMode.DOWN));
    family
        .define("floor", "The nearest whole number that is not larger.")
        .form("x NUMBER", "NUMBER", Rounding::resultType, Rounding.kernel(RoundingMode.FLOOR));
    family
        .define("ceil ceiling", "The nearest whole number that is not smaller.")
        .form("x NUMBER", "NUMBER", Rounding::resultType, Rounding.kernel(RoundingMode.CEILING));
    family
        .define(
            "width_bucket",
            "Which of n equal buckets holds x, from 1; 0 before them and n + 1 after.")
        .form(
            "x DOUBLE, low DOUBLE, high DOUBLE, n INTEGER",
            Type.BIGINT,
            Kernel.ofLong(MathFunctions::bucket));
  }

  private static void defineAnalysis(FunctionFamily family) {
    unary(family, "sqrt", "The square root.", Math::sqrt);
    unary(family, "cbrt", "The cube root.", Math::cbrt);
    family
        .define("power pow", "x to the power y.")
        .form(
            "x DOUBLE, y DOUBLE",
            Type.DOUBLE,
            Kernel.ofDouble(
                in -> in.asDouble(0) == 1 ? 1 : Math.pow(in.asDouble(0), in.asDouble(1))));
    unary(family, "exp", "e to the power x.", Math::exp);
    unary(family, "ln", "The natural logarithm.", Math::log);
    unary(family, "log log10", "The logarithm to base 10, or to another.", Math::log10)
        .form(
            "base DOUBLE, x DOUBLE",
            Type.DOUBLE,
            Kernel.ofDouble(in -> Math.log10(in.asDouble(1)) / Math.log10(in.asDouble(0))));
    unary(family, "log2", "The logarithm to base 2.", MathFunctions::log2);
    family
        .define("pi", "The ratio of a circle to its diameter.")
        .rewrite("", "DOUBLE", none -> new Expr.Literal(Math.PI, Type.DOUBLE));
    unary(family, "degrees", "Radians as degrees.", Math::toDegrees);
    unary(family, "radians", "Degrees as radians.", Math::toRadians);
    unary(family, "sin", "The sine of an angle in radians.", Math::sin);
    unary(family, "cos", "The cosine.", Math::cos);
    unary(family, "tan", "The tangent.", Math::tan);
    unary(family, "cot", "The cotangent.", x -> 1 / Math.tan(x));
    unary(family, "asin", "The inverse sine, in radians.", Math::asin);
    unary(family, "acos", "The inverse cosine.", Math::acos);
    unary(family, "atan", "The inverse tangent.", Math::atan);
    family
        .define("atan2", "The angle of the point (x, y).")
        .form(
            "y DOUBLE, x DOUBLE",
            Type.DOUBLE,
            Kernel.ofDouble(in -> Math.atan2(in.asDouble(0), in.asDouble(1))));
    unary(family, "sinh", "The hyperbolic sine.", Math::sinh);
    unary(family, "cosh", "The hyperbolic cosine.", Math::cosh);
    unary(family, "tanh", "The hyperbolic tangent.", Math::tanh);
    family
        .define("isnan", "Whether x is NaN.")
        .form("x DOUBLE", Type.BOOLEAN, Kernel.ofBoolean(in -> Double.isNaN(in.asDouble(0))));
    family
        .define("isfinite", "Whether x is neither infinite nor NaN.")
        .form("x DOUBLE", Type.BOOLEAN, Kernel.ofBoolean(in -> Double.isFinite(in.asDouble(0))));
  }

  private static void defineIntegers(FunctionFamily family) {
    binary(family, "gcd", "The greatest common divisor.", MathFunctions::gcd);
    binary(
        family,
        "lcm",
        "The least common multiple.",
        (a, b) -> a == 0 ? 0 : Math.absExact(Math.multiplyExact(a / gcd(a, b), b)));
    family
        .define("factorial", "The product of the integers from 1 to n.")
        .form(
            "n INTEGER",
            Type.decimal(Type.MAX_DIGITS, 0),
            Kernel.ofValue(MathFunctions::factorial));
    binary(family, "bitand", "The bits set in both.", (a, b) -> a & b);
    binary(family, "bitor", "The bits set in either.", (a, b) -> a | b);
    binary(family, "bitxor xor", "The bits set in just one.", (a, b) -> a ^ b);
  }

  private static ScalarDefinition unary(
      FunctionFamily family, String names, String description, DoubleUnaryOperator function) {
    return family
        .define(names, description)
        .form(
            "x DOUBLE", Type.DOUBLE, Kernel.ofDouble(in -> function.applyAsDouble(in.asDouble(0))));
  }

  private static void binary(
      FunctionFamily family, String names, String description, LongBinaryOperator function) {
    family
        .define(names, description)
        .form(
            TWO_INTEGERS,
            Type.BIGINT,
            Kernel.ofLong(in -> function.applyAsLong(in.asLong(0), in.asLong(1))));
  }

  /** Exact at the powers of two, which a quotient of logarithms is not. */
  private static double log2(double x) {
    int exponent = Math.getExponent(x);
    return x == Math.scalb(1.0, exponent) && Double.isFinite(x)
        ? exponent
        : Math.log(x) / Math.log(2);
  }

  private static long gcd(long a, long b) {
    return b == 0 ? Math.absExact(a) : gcd(b, a % b);
  }

  private static BigDecimal factorial(KernelArguments in) {
    ExactNumbers.require(in.asLong(0) >= 0 && in.asLong(0) <= 33); // 34! has 39 digits.
    return LongStream.rangeClosed(1, in.asLong(0))
        .mapToObj(BigDecimal::valueOf)
        .reduce(BigDecimal.ONE, BigDecimal::multiply);
  }

  private static long bucket(KernelArguments in) {
    long count = in.asLong(3);
    double width = in.asDouble(2) - in.asDouble(1);
    double offset = in.asDouble(0) - in.asDouble(1);
    if (count < 1 || width == 0 || !Double.isFinite(width) || Double.isNaN(offset)) {
      throw in.error(
          SqlState.BAD_ARGUMENT,
          "needs a number, two different finite bounds and at least one bucket");
    }
    double bucket = Math.floor(offset * (double) count / width);
    return bucket < 0 ? 0 : Math.addExact(Math.min((long) bucket, count), 1);
  }
}
