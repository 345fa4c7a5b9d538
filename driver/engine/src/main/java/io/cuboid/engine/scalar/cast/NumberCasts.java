package io.cuboid.engine.scalar.cast;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.engine.scalar.number.ExactNumbers;
import io.cuboid.engine.scalar.number.FloatingArithmetic;
import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;

/** Conversions among numbers and BOOLEAN, which counts as 0 or 1. */
final class NumberCasts {
  private NumberCasts() {}

  static Conversion between(Type from, Type to) {
    if (to.equals(Type.BOOLEAN)) {
      return from.isFloating()
          ? (in, out, row) -> Casts.set(out, row, in.doubles()[row] == 0 ? 0 : 1)
          : (in, out, row) -> Casts.set(out, row, (in.longs()[row] | in.high(row)) == 0 ? 0 : 1);
    }
    if (from.isFloating()) {
      return to.isFloating()
          ? (in, out, row) -> storeFloating(in.doubles()[row], out, row)
          : NumberCasts::floatingToExact;
    }
    return to.isFloating() ? NumberCasts::exactToFloating : NumberCasts::exactToExact;
  }

  /**
   * A plain loop over the batch for the implicit widening casts, where no row can fail; otherwise
   * {@code checked}.
   */
  static Kernel wholeBatch(Type from, Type to, Kernel checked) {
    if (from.isExact() && to.equals(Type.DOUBLE) && from.scale() <= Type.MAX_LONG_DIGITS) {
      double divisor = (double) ExactNumbers.powerOfTen(from.scale());
      return (in, out) -> {
        if (in.operand(0).magnitudeBits() > 53) {
          checked.compute(in, out);
          return;
        }
        long[] values = in.operand(0).longs();
        double[] result = out.doubles();
        for (int row = 0; row < out.size(); row++) {
          result[row] = values[row] / divisor;
        }
      };
    }
    int shift = to.scale() - from.scale();
    if (from.isExact() && shift <= Type.MAX_LONG_DIGITS && widens(from, to)) {
      long factor = ExactNumbers.powerOfTen(shift);
      return (in, out) -> {
        if (in.operand(0).magnitudeBits() >= Long.numberOfLeadingZeros(factor)) {
          checked.compute(in, out);
          return;
        }
        long[] values = in.operand(0).longs();
        long[] result = out.longs();
        for (int row = 0; row < out.size(); row++) {
          result[row] = values[row] * factor;
        }
        out.extendSigns();
      };
    }
    return checked;
  }

  private static boolean widens(Type from, Type to) {
    return to.isExact() && Coercion.commonType(from, to).orElseThrow().equals(to);
  }

  /** Stores a REAL or a DOUBLE, unless it is too large for a REAL. */
  static boolean storeFloating(double value, KernelOutput out, int row) {
    double stored = out.type().kind() == Type.Kind.REAL ? (float) value : value;
    out.doubles()[row] = stored;
    return Double.isFinite(stored) || !Double.isFinite(value);
  }

  private static boolean exactToExact(KernelOperand in, KernelOutput out, int row) {
    return in.fitsLong(row)
        ? ExactNumbers.store(in.longs()[row], in.type().scale(), out, row)
        : ExactNumbers.store(in.decimal(row), out, row);
  }

  private static boolean exactToFloating(KernelOperand in, KernelOutput out, int row) {
    double value =
        in.fitsLong(row)
            ? ExactNumbers.toDouble(in.longs()[row], in.type().scale())
            : in.decimal(row).doubleValue();
    return storeFloating(value, out, row);
  }

  /** Halves go to the even integer, but away from zero for a DECIMAL, as in DuckDB. */
  private static boolean floatingToExact(KernelOperand in, KernelOutput out, int row) {
    double value = in.doubles()[row];
    if (out.type().isInteger()) {
      double whole = Math.rint(value);
      return whole >= -0x1p63 && whole < 0x1p63 && ExactNumbers.store((long) whole, out, row);
    }
    int scale = out.type().scale();
    if (scale <= Type.MAX_LONG_DIGITS) {
      double unscaled = FloatingArithmetic.round(value * (double) ExactNumbers.powerOfTen(scale));
      if (Math.abs(unscaled) < 0x1p53) {
        return ExactNumbers.store((long) unscaled, out, row);
      }
    }
    return Double.isFinite(value) && ExactNumbers.store(BigDecimal.valueOf(value), out, row);
  }
}
