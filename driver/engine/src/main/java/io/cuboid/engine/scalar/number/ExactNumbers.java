package io.cuboid.engine.scalar.number;

import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/** The ranges of integers and decimals, both of which are held as unscaled whole numbers. */
public final class ExactNumbers {
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(Type.MAX_LONG_DIGITS + 1).toArray();

  private ExactNumbers() {}

  /** Ten to a power from 0 to 18. */
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** Whether an unscaled value is within an exact type. */
  public static boolean fits(long unscaled, Type type) {
    return switch (type.kind()) {
      case TINYINT -> unscaled == (byte) unscaled;
      case SMALLINT -> unscaled == (short) unscaled;
      case INTEGER -> unscaled == (int) unscaled;
      case BIGINT -> true;
      default -> {
        int digits = type.precision();
        yield digits > Type.MAX_LONG_DIGITS
            || (unscaled < POWERS_OF_TEN[digits] && unscaled > -POWERS_OF_TEN[digits]);
      }
    };
  }

  /** Whether the product of two longs is one too. */
  public static boolean productFits(long a, long b) {
    return Math.multiplyHigh(a, b) == (a * b) >> 63;
  }

  /** The quotient by a positive divisor, with halves rounded away from zero. */
  public static long divideRounding(long value, long divisor) {
    long remainder = Math.abs(value % divisor);
    return value / divisor + (remainder >= divisor - remainder ? Long.signum(value) : 0);
  }

  /** Stores an unscaled value if the output's type holds it, and says whether it does. */
  public static boolean store(long unscaled, KernelOutput out, int row) {
    out.setLong(row, unscaled);
    return fits(unscaled, out.type());
  }

  /** The same for a value of any scale, whose halves are rounded away from zero. */
  public static boolean store(BigDecimal value, KernelOutput out, int row) {
    Type type = out.type();
    // Judged before rescaling, which would spell out all the digits of 1e999999999.
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || wholeDigits < -Type.MAX_DIGITS) {
      return store(0, out, row);
    }
    if (wholeDigits > Type.MAX_DIGITS) {
      return false;
    }
    BigDecimal scaled = value.setScale(type.scale(), RoundingMode.HALF_UP);
    BigInteger unscaled = scaled.unscaledValue();
    if (unscaled.bitLength() < Long.SIZE) {
      return store(unscaled.longValue(), out, row);
    }
    out.set(row, scaled);
    return scaled.precision() <= type.precision();
  }

  /** Stores a value of any scale that fits a long, without allocating if the result does too. */
  public static boolean store(long unscaled, int scale, KernelOutput out, int row) {
    int shift = out.type().scale() - scale;
    if (shift == 0) {
      return store(unscaled, out, row);
    }
    if (Math.abs(shift) <= Type.MAX_LONG_DIGITS) {
      long power = POWERS_OF_TEN[Math.abs(shift)];
      if (shift < 0) {
        return store(divideRounding(unscaled, power), out, row);
      }
      if (productFits(unscaled, power)) {
        return store(unscaled * power, out, row);
      }
    }
    return store(BigDecimal.valueOf(unscaled, scale), out, row);
  }

  /** The double that is nearest to an unscaled value. */
  public static double toDouble(long unscaled, int scale) {
    if (scale == 0) {
      return (double) unscaled;
    }
    // Both sides are exact doubles, so the division rounds just once.
    return (unscaled > -(1L << 53) && unscaled < 1L << 53 && scale <= Type.MAX_LONG_DIGITS)
        ? unscaled / (double) POWERS_OF_TEN[scale]
        : BigDecimal.valueOf(unscaled, scale).doubleValue();
  }

  /** Turns a failure to store into the overflow that {@link Kernel#eachRow} reports. */
  public static void require(boolean stored) {
    if (!stored) {
      throw new ArithmeticException("overflow");
    }
  }
}
