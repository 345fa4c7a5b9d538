package io.cuboid.engine.scalar.number;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.math.RoundingMode;
import java.util.List;

/** ROUND, TRUNC, FLOOR and CEIL, whose second argument, if any, is the digits to keep. */
public final class Rounding {
  private Rounding() {}

  /** A DECIMAL loses the digits that a literal count drops. Every other type stays as it is. */
  public static Type resultType(List<Expr> arguments) {
    Type type = arguments.get(0).type();
    if (type.kind() != Type.Kind.DECIMAL) {
      return type;
    }
    long digits = arguments.size() == 1 ? 0 : type.scale();
    if (arguments.size() > 1
        && arguments.get(1) instanceof Expr.Literal literal
        && literal.value() instanceof Long count) {
      digits = count;
    }
    // Rounding up needs one more whole digit, which a dropped one provides.
    boolean drops = digits < type.scale() && type.scale() > 0;
    int precision = drops ? type.precision() : Math.min(Type.MAX_DIGITS, type.precision() + 1);
    return Type.decimal(precision, (int) Math.max(0, Math.min(digits, type.scale())));
  }

  /** A kernel for any number. The mode is HALF_UP, DOWN, FLOOR or CEILING. */
  public static Kernel kernel(RoundingMode mode) {
    Kernel exact = Kernel.eachRow((in, out) -> ExactNumbers.require(roundExact(in, out, mode)));
    Kernel floating =
        Kernel.eachRow(
            (in, out) -> {
              double rounded = roundFloating(in.asDouble(0), digits(in), mode);
              out.doubles()[in.row()] =
                  out.type().kind() == Type.Kind.REAL ? (float) rounded : rounded;
            });
    return (in, out) -> (out.type().isFloating() ? floating : exact).compute(in, out);
  }

  /** The digits to keep, clamped to the range past which the result no longer changes. */
  private static int digits(KernelArguments in) {
    return (int) Math.max(-400, Math.min(in.asLong(1, 0), 400));
  }

  private static boolean roundExact(KernelArguments in, KernelOutput out, RoundingMode mode) {
    int row = in.row();
    int scale = in.operand(0).type().scale();
    int digits = Math.min(digits(in), scale);
    if (!in.operand(0).fitsLong(row) || scale - digits > Type.MAX_LONG_DIGITS) {
      return ExactNumbers.store(in.decimal(0).setScale(digits, mode), out, row);
    }
    long value = in.asLong(0);
    long divisor = ExactNumbers.powerOfTen(scale - digits);
    long rounded =
        switch (mode) {
          case DOWN -> value / divisor;
          case FLOOR -> Math.floorDiv(value, divisor);
          case CEILING -> value / divisor + (value % divisor > 0 ? 1 : 0);
          default -> ExactNumbers.divideRounding(value, divisor);
        };
    return ExactNumbers.store(rounded, digits, out, row);
  }

  private static double roundFloating(double value, int digits, RoundingMode mode) {
    double power = Math.pow(10, Math.abs(digits));
    double shifted = digits < 0 ? value / power : value * power;
    double whole =
        switch (mode) {
          case DOWN -> FloatingArithmetic.truncate(shifted);
          case FLOOR -> Math.floor(shifted);
          case CEILING -> Math.ceil(shifted);
          default -> FloatingArithmetic.round(shifted);
        };
    double rounded = digits < 0 ? whole * power : whole / power;
    if (Double.isFinite(rounded) || !Double.isFinite(value)) {
      return Double.isFinite(value) ? rounded : value;
    }
    return digits < 0 ? 0 : value;
  }
}
