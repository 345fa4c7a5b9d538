package io.cuboid.planner.algebra;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;

/** The types and values of literals. */
public final class Literals {
  public static final Expr.Literal NULL = new Expr.Literal(null, Type.NULL);
  public static final Expr.Literal UNKNOWN = new Expr.Literal(null, Type.BOOLEAN);

  private Literals() {}

  public static Expr.Literal integer(int value) {
    return new Expr.Literal((long) value, Type.INTEGER);
  }

  public static Expr.Literal bigint(long value) {
    return new Expr.Literal(value, Type.BIGINT);
  }

  /** The value of a text literal, and the empty text for any other expression. */
  public static String textOf(Expr value) {
    return value instanceof Expr.Literal literal && literal.value() instanceof String text
        ? text
        : "";
  }

  public static Expr.Literal of(SqlLiteral literal) {
    if (literal instanceof SqlNumericLiteral numeric) {
      BigDecimal number = numeric.getValueAs(BigDecimal.class);
      return numeric.isExact() ? exact(number) : approximate(number);
    }
    return switch (literal.getTypeName()) {
      case NULL -> NULL;
      case BOOLEAN -> new Expr.Literal(literal.getValue(), Type.BOOLEAN);
      case CHAR -> new Expr.Literal(literal.getValueAs(String.class), Type.VARCHAR);
      case BINARY -> new Expr.Literal(literal.getValueAs(byte[].class), Type.VARBINARY);
      default -> throw SqlState.NOT_SUPPORTED.error("The literal " + literal + " is not supported");
    };
  }

  /** An INTEGER, a BIGINT or a DECIMAL, whichever is first to hold it; past 38 digits, a DOUBLE. */
  static Expr.Literal exact(BigDecimal number) {
    int bits = number.unscaledValue().bitLength();
    if (number.scale() == 0 && bits < Long.SIZE) {
      return new Expr.Literal(number.longValue(), bits < Integer.SIZE ? Type.INTEGER : Type.BIGINT);
    }
    int digits = Math.max(number.precision(), number.scale());
    if (digits > Type.MAX_DIGITS) {
      return approximate(number);
    }
    // The zero before the point of 0.5 counts as a digit, as in DuckDB.
    int precision = Math.min(Type.MAX_DIGITS, Math.max(digits, number.scale() + 1));
    return new Expr.Literal(number, Type.decimal(precision, number.scale()));
  }

  private static Expr.Literal approximate(BigDecimal number) {
    if (Double.isInfinite(number.doubleValue())) {
      throw SqlState.OUT_OF_RANGE.error("The number " + number + " is out of range for DOUBLE");
    }
    return new Expr.Literal(number.doubleValue(), Type.DOUBLE);
  }
}
