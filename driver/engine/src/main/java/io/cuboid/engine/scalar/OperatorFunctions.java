package io.cuboid.engine.scalar;

import static io.cuboid.spi.expr.FunctionMetadata.Property.STRICT;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.number.ExactArithmetic;
import io.cuboid.engine.scalar.number.FloatingArithmetic;
import io.cuboid.engine.scalar.time.DateTimes;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;

/** Arithmetic and concatenation. */
final class OperatorFunctions {
  private static final String EXACT = "a DECIMAL, b DECIMAL";
  private static final String NUMBERS = "a NUMBER, b NUMBER";
  private static final String DOUBLES = "a DOUBLE, b DOUBLE";

  private OperatorFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily("Operators");
    family
        .define("+", "The sum; or a date some days later, or at a time of day.")
        .with(STRICT)
        .form(EXACT, "DECIMAL", OperatorFunctions::sumType, ExactArithmetic.ADD)
        .uniform(NUMBERS, "NUMBER", FloatingArithmetic::add)
        .form(
            "date DATE, days INTEGER",
            Type.DATE,
            Kernel.ofLong(in -> DateTimes.plusDays(in.asLong(0), in.asLong(1))))
        .form(
            "days INTEGER, date DATE",
            Type.DATE,
            Kernel.ofLong(in -> DateTimes.plusDays(in.asLong(1), in.asLong(0))))
        .form(
            "date DATE, time TIME",
            Type.TIMESTAMP,
            Kernel.ofLong(in -> Math.addExact(DateTimes.micros(in, 0), in.asLong(1))));
    family
        .define("-", "The difference; or a date some days earlier, or the days between two dates.")
        .with(STRICT)
        .form(EXACT, "DECIMAL", OperatorFunctions::sumType, ExactArithmetic.SUBTRACT)
        .uniform(NUMBERS, "NUMBER", FloatingArithmetic::subtract)
        .form(
            "date DATE, days INTEGER",
            Type.DATE,
            Kernel.ofLong(in -> DateTimes.plusDays(in.asLong(0), Math.negateExact(in.asLong(1)))))
        .form(
            "end DATE, start DATE", Type.BIGINT, Kernel.ofLong(in -> in.asLong(0) - in.asLong(1)));
    family
        .define("*", "The product.")
        .with(STRICT)
        .form(EXACT, "DECIMAL", OperatorFunctions::productType, ExactArithmetic.MULTIPLY)
        .uniform(NUMBERS, "NUMBER", FloatingArithmetic::multiply);
    family
        .define("/", "The quotient, or NULL if the divisor is zero.")
        .with(STRICT)
        .form(DOUBLES, Type.DOUBLE, FloatingArithmetic::divide);
    family
        .define(
            "% mod",
            "The remainder, with the sign of the dividend, or NULL if the divisor is zero.")
        .with(STRICT)
        .form(EXACT, "DECIMAL", ScalarDefinition::commonType, ExactArithmetic.REMAINDER)
        .uniform(NUMBERS, "NUMBER", FloatingArithmetic::remainder);
    family
        .define("div", "The quotient cut towards zero, or NULL if the divisor is zero.")
        .form(EXACT, "DECIMAL", OperatorFunctions::quotientType, ExactArithmetic.QUOTIENT)
        .form(DOUBLES, Type.DOUBLE, FloatingArithmetic::quotient);
    family
        .define("negate", "The number with the opposite sign, also written `-x`.")
        .with(STRICT)
        .form("x DECIMAL", "DECIMAL", ScalarDefinition::firstType, ExactArithmetic.NEGATE)
        .uniform("x NUMBER", "NUMBER", Kernel.ofDouble(in -> -in.asDouble(0)));
    family
        .define("||", "The two joined, or NULL if either is.")
        .form("a TEXT, b TEXT", Type.VARCHAR, TextFunctions.CONCATENATE)
        .form("a VARBINARY, b VARBINARY", Type.VARBINARY, TextFunctions.CONCATENATE);
    return family;
  }

  private static Type sumType(List<Expr> operands) {
    Type common = ScalarDefinition.commonType(operands);
    return common.isInteger() ? common : decimal(common.precision() + 1, common.scale());
  }

  private static Type productType(List<Expr> operands) {
    Type common = ScalarDefinition.commonType(operands);
    if (common.isInteger()) {
      return common;
    }
    Type left = operands.get(0).type().asDecimal();
    Type right = operands.get(1).type().asDecimal();
    int scale = left.scale() + right.scale();
    if (scale > Type.MAX_DIGITS) {
      throw SqlState.OUT_OF_RANGE.error(
          "%s * %s needs %d digits after the point, of at most %d; round a side or cast it to DOUBLE"
              .formatted(left, right, scale, Type.MAX_DIGITS));
    }
    return decimal(left.precision() + right.precision(), scale);
  }

  private static Type quotientType(List<Expr> operands) {
    Type common = ScalarDefinition.commonType(operands);
    return common.isInteger() ? common : decimal(Type.MAX_DIGITS, 0);
  }

  private static Type decimal(int precision, int scale) {
    return Type.decimal(Math.min(precision, Type.MAX_DIGITS), scale);
  }
}
