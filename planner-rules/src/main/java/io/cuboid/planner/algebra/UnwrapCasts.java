package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares a narrow value itself with a constant, in place of its cast to the constant's type, so
 * that a scanner can use codes and a source its index. A constant that lies between two narrow
 * values, or beyond them all, changes the operator; it is never rounded into another answer.
 */
final class UnwrapCasts {
  private UnwrapCasts() {}

  /**
   * Where a constant lies among the values of a narrow type.
   *
   * @param value the greatest of them that is not above it, unless it is below them all
   */
  private record Floor(Expr.@Nullable Literal value, boolean exact) {}

  static Optional<Expr> apply(Expr.Compare compare, Expr.Literal constant) {
    if (!(compare.left() instanceof Expr.Cast cast && isLossless(cast) && isFinite(constant))) {
      return Optional.empty();
    }
    Expr value = cast.operand();
    Floor below = floorOf(Objects.requireNonNull(constant.value()), value.type());
    Expr.Literal floor = below.value();
    if (floor != null && below.exact()) {
      return Optional.of(new Expr.Compare(compare.comparison(), value, floor));
    }
    return Optional.of(
        switch (compare.comparison()) {
          case NOT_DISTINCT -> Expr.Literal.FALSE;
          case EQUAL -> Logic.unlessNull(value, false);
          case NOT_EQUAL -> Logic.unlessNull(value, true);
          case LESS, LESS_OR_EQUAL ->
              floor == null
                  ? Logic.unlessNull(value, false)
                  : new Expr.Compare(Comparison.LESS_OR_EQUAL, value, floor);
          case GREATER, GREATER_OR_EQUAL ->
              floor == null
                  ? Logic.unlessNull(value, true)
                  : new Expr.Compare(Comparison.GREATER, value, floor);
        });
  }

  static Expr apply(Expr.In in) {
    if (!(in.operand() instanceof Expr.Cast cast
        && isLossless(cast)
        && in.values().stream().allMatch(UnwrapCasts::isFinite))) {
      return in;
    }
    Expr value = cast.operand();
    List<Expr.Literal> possible = new ArrayList<>();
    for (Expr.Literal member : in.values()) {
      Object constant = member.value();
      Floor below =
          constant == null
              ? new Floor(new Expr.Literal(null, value.type()), true)
              : floorOf(constant, value.type());
      if (below.exact() && below.value() != null) {
        possible.add(below.value());
      }
    }
    return possible.isEmpty()
        ? Logic.unlessNull(value, false)
        : apply(new Expr.In(value, possible));
  }

  private static boolean isFinite(Expr.Literal constant) {
    return !(constant.value() instanceof Double number) || Double.isFinite(number);
  }

  private static boolean isLossless(Expr.Cast cast) {
    Type from = cast.operand().type();
    Type to = cast.type();
    if (from.isExact() && to.equals(Type.DOUBLE)) {
      return from.isInteger() && !from.equals(Type.BIGINT);
    }
    return (from.isExact() && to.isExact() && Fallibility.widens(cast))
        || (from.equals(Type.DATE) && to.equals(Type.TIMESTAMP));
  }

  private static Floor floorOf(Object constant, Type type) {
    if (constant instanceof LocalDateTime moment) {
      return new Floor(
          new Expr.Literal(moment.toLocalDate(), type),
          moment.toLocalTime().equals(LocalTime.MIDNIGHT));
    }
    BigDecimal number =
        constant instanceof Double real
            ? new BigDecimal(real)
            : constant instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) constant;
    BigDecimal greatest = greatest(type);
    BigDecimal least =
        type.isInteger() ? greatest.negate().subtract(BigDecimal.ONE) : greatest.negate();
    if (number.compareTo(least) < 0) {
      return new Floor(null, false);
    }
    BigDecimal floor = number.min(greatest).setScale(type.scale(), RoundingMode.FLOOR);
    return new Floor(
        new Expr.Literal(type.isInteger() ? (Object) floor.longValueExact() : floor, type),
        floor.compareTo(number) == 0);
  }

  private static BigDecimal greatest(Type type) {
    return switch (type.kind()) {
      case TINYINT -> BigDecimal.valueOf(Byte.MAX_VALUE);
      case SMALLINT -> BigDecimal.valueOf(Short.MAX_VALUE);
      case INTEGER -> BigDecimal.valueOf(Integer.MAX_VALUE);
      case BIGINT -> BigDecimal.valueOf(Long.MAX_VALUE);
      default ->
          BigDecimal.TEN.pow(type.precision()).subtract(BigDecimal.ONE).movePointLeft(type.scale());
    };
  }
}
