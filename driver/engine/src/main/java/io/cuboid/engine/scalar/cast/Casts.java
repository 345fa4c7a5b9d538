package io.cuboid.engine.scalar.cast;

import static io.cuboid.spi.type.Values.MICROS_PER_DAY;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.engine.scalar.number.ExactNumbers;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The kernels of CAST and TRY_CAST. */
public final class Casts {
  /** Converts its first argument to the output's type, and gives NULL where that fails. */
  public static final Kernel TRY =
      (in, out) -> {
        KernelOperand operand = in.operand(0);
        Conversion conversion = conversion(operand.type(), out.type(), in.zone());
        for (int row = 0; row < out.size(); row++) {
          if (!out.isNull(row)
              && (operand.isNull(row)
                  || conversion == null
                  || !conversion.convert(operand, out, row))) {
            out.setNull(row);
          }
        }
      };

  private Casts() {}

  /** A cast whose failures are errors. Throws at once if no value of the type could convert. */
  public static Kernel kernel(Type from, Type to, ZoneId zone) {
    Conversion conversion = conversion(from, to, zone);
    if (conversion == null) {
      throw SqlState.TYPE_MISMATCH.error("Cannot cast " + from + " to " + to);
    }
    Kernel checked =
        (in, out) -> {
          KernelOperand operand = in.operand(0);
          for (int row = 0; row < out.size(); row++) {
            if (!out.isNull(row) && !conversion.convert(operand, out, row)) {
              throw failure(operand.show(row), from, to);
            }
          }
        };
    return NumberCasts.wholeBatch(from, to, checked);
  }

  private static CuboidException failure(String value, Type from, Type to) {
    String message = "Cannot cast " + value + " to " + to;
    if (!from.equals(Type.VARCHAR)) {
      return SqlState.OUT_OF_RANGE.error(message + ": it is out of range");
    }
    return switch (to.kind()) {
      case DATE -> SqlState.BAD_DATETIME.error(message + "; expected a date such as 2024-12-31");
      case TIME -> SqlState.BAD_DATETIME.error(message + "; expected a time such as 23:59:59");
      case TIMESTAMP ->
          SqlState.BAD_DATETIME.error(message + "; expected one such as 2024-12-31 23:59:59");
      default -> SqlState.BAD_CAST.error(message);
    };
  }

  private static @Nullable Conversion conversion(Type from, Type to, ZoneId zone) {
    if (from.equals(to) || from.equals(Type.NULL)) {
      return Casts::copy;
    }
    if (to.equals(Type.VARCHAR)) {
      return Casts::toText;
    }
    if (from.equals(Type.VARCHAR)) {
      return TextCasts.to(to, zone);
    }
    if (isNumber(from) && isNumber(to)) {
      return NumberCasts.between(from, to);
    }
    if (from.equals(Type.DATE) && to.equals(Type.TIMESTAMP)) {
      return Casts::midnight;
    }
    if (from.equals(Type.TIMESTAMP) && to.equals(Type.DATE)) {
      return (in, out, row) -> set(out, row, Math.floorDiv(in.longs()[row], MICROS_PER_DAY));
    }
    if (from.equals(Type.TIMESTAMP) && to.equals(Type.TIME)) {
      return (in, out, row) -> set(out, row, Math.floorMod(in.longs()[row], MICROS_PER_DAY));
    }
    return null;
  }

  private static boolean isNumber(Type type) {
    return type.isNumeric() || type.equals(Type.BOOLEAN);
  }

  private static boolean copy(KernelOperand in, KernelOutput out, int row) {
    out.copy(row, in);
    return true;
  }

  private static boolean toText(KernelOperand in, KernelOutput out, int row) {
    out.set(row, Values.toText(in.value(row), in.type()));
    return true;
  }

  private static boolean midnight(KernelOperand in, KernelOutput out, int row) {
    long day = in.longs()[row];
    return ExactNumbers.productFits(day, MICROS_PER_DAY) && set(out, row, day * MICROS_PER_DAY);
  }

  static boolean set(KernelOutput out, int row, long value) {
    out.longs()[row] = value;
    return true;
  }
}
