package io.cuboid.adapter.jdbc;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.remote.RemoteComparisons;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;

/** Proves that a sum, difference or product neither overflows nor rounds, wherever it is done. */
final class ArithmeticCheck {
  private static final Set<String> OPERATIONS = Set.of("+", "-", "*");
  private static final Map<String, Integer> LARGEST_PART =
      Map.of("year", 9999, "quarter", 4, "month", 12, "day", 31, "hour", 23, "minute", 59);

  /**
   * Engines that shorten the fraction of a wide result keep at least this many digits after the
   * point.
   */
  private static final int ALWAYS_KEPT_SCALE = 6;

  private ArithmeticCheck() {}

  static boolean isOperation(Expr expression) {
    return expression instanceof Expr.Call call
        && OPERATIONS.contains(call.function())
        && call.operands().size() == 2;
  }

  /**
   * Refuses an operation that may be inexact. If the server is {@code checked}, raising an overflow
   * as Cuboid does, it is enough that nothing is rounded.
   */
  static void requireExact(Expr.Call operation, boolean checked) {
    Type type = operation.type();
    Type left = operation.operands().get(0).type();
    Type right = operation.operands().get(1).type();
    int scale =
        operation.function().equals("*")
            ? left.scale() + right.scale()
            : Math.max(left.scale(), right.scale());
    if (!type.isExact()
        || !left.isExact()
        || !right.isExact()
        || scale != type.scale()
        || scale > Type.MAX_LONG_DIGITS
        || !((checked && scale <= ALWAYS_KEPT_SCALE)
            || magnitude(operation).compareTo(bound(type)) < 0)) {
      throw new UnsupportedPushdown(
          "'" + operation.function() + "' could overflow or round differently in the server");
    }
  }

  /** An upper bound on the expression's absolute value. */
  private static BigDecimal magnitude(Expr expression) {
    Expr bare = RemoteComparisons.withoutWidening(expression);
    if (bare instanceof Expr.Literal literal && literal.value() != null) {
      return new BigDecimal(literal.value().toString()).abs();
    }
    if (bare instanceof Expr.Call call) {
      Integer largest = LARGEST_PART.get(call.function());
      if (largest != null) {
        return BigDecimal.valueOf(largest);
      }
      if (isOperation(call) && call.operands().stream().allMatch(side -> side.type().isExact())) {
        BigDecimal left = magnitude(call.operands().get(0));
        BigDecimal right = magnitude(call.operands().get(1));
        return call.function().equals("*") ? left.multiply(right) : left.add(right);
      }
    }
    return bound(bare.type());
  }

  /** The least positive number that an exact type cannot hold. */
  private static BigDecimal bound(Type type) {
    return switch (type.kind()) {
      case TINYINT -> BigDecimal.valueOf(Byte.MIN_VALUE).negate();
      case SMALLINT -> BigDecimal.valueOf(Short.MIN_VALUE).negate();
      case INTEGER -> BigDecimal.valueOf(Integer.MIN_VALUE).negate();
      case BIGINT -> BigDecimal.valueOf(Long.MIN_VALUE).negate();
      default -> BigDecimal.TEN.pow(type.precision() - type.scale());
    };
  }
}
