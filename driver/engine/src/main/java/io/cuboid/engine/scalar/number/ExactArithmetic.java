package io.cuboid.engine.scalar.number;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;

/**
 * Kernels over integers and decimals of any mix of types.
 *
 * <p>A sum or a product first measures its operands. When no row can overflow, as is usual, a plain
 * loop that the JIT vectorizes does the batch; otherwise each row is checked.
 */
public final class ExactArithmetic {
  public static final Kernel ADD = (in, out) -> sum(in, out, 1);
  public static final Kernel SUBTRACT = (in, out) -> sum(in, out, -1);
  public static final Kernel MULTIPLY = ExactArithmetic::product;
  public static final Kernel REMAINDER = ExactArithmetic::remainder;
  public static final Kernel QUOTIENT = Kernel.eachRow((in, out) -> divide(in, out, false));
  public static final Kernel NEGATE = Kernel.eachRow((in, out) -> changeSign(in, out, true));
  public static final Kernel ABS =
      Kernel.eachRow((in, out) -> changeSign(in, out, in.operand(0).high(in.row()) < 0));

  private static final Kernel CHECKED_ADD = Kernel.eachRow((in, out) -> checkedSum(in, out, 1));
  private static final Kernel CHECKED_SUBTRACT =
      Kernel.eachRow((in, out) -> checkedSum(in, out, -1));
  private static final Kernel CHECKED_MULTIPLY = Kernel.eachRow(ExactArithmetic::checkedProduct);

  private static final Kernel CHECKED_REMAINDER =
      Kernel.eachRow((in, out) -> divide(in, out, true));

  private ExactArithmetic() {}

  private static void sum(KernelArguments in, KernelOutput out, int sign) {
    int size = out.size();
    long leftFactor = factor(in.operand(0), out.type().scale());
    long rightFactor = factor(in.operand(1), out.type().scale());
    int leftBits = in.operand(0).magnitudeBits() + bits(leftFactor - 1);
    int rightBits = in.operand(1).magnitudeBits() + bits(rightFactor - 1);
    if (Math.max(leftBits, rightBits) + 1 >= safeBits(out.type())) {
      (sign > 0 ? CHECKED_ADD : CHECKED_SUBTRACT).compute(in, out);
      return;
    }
    long[] a = in.operand(0).longs();
    long[] b = in.operand(1).longs();
    long[] result = out.longs();
    long signedFactor = sign * rightFactor;
    for (int row = 0; row < size; row++) {
      result[row] = a[row] * leftFactor + b[row] * signedFactor;
    }
    out.extendSigns();
  }

  private static void product(KernelArguments in, KernelOutput out) {
    int size = out.size();
    if (in.operand(0).magnitudeBits() + in.operand(1).magnitudeBits() >= safeBits(out.type())) {
      CHECKED_MULTIPLY.compute(in, out);
      return;
    }
    long[] a = in.operand(0).longs();
    long[] b = in.operand(1).longs();
    long[] result = out.longs();
    for (int row = 0; row < size; row++) {
      result[row] = a[row] * b[row];
    }
    out.extendSigns();
  }

  /** A remainder is no larger than either operand, so it fits whenever they do. */
  private static void remainder(KernelArguments in, KernelOutput out) {
    KernelOperand left = in.operand(0);
    KernelOperand right = in.operand(1);
    int scale = out.type().scale();
    long leftFactor = factor(left, scale);
    boolean plain =
        right.isConstant()
            && !right.isNull(0)
            && alignsInLong(right, 0, scale)
            && right.longs()[0] != 0
            && left.magnitudeBits() + bits(leftFactor - 1) < Long.SIZE - 1;
    if (!plain) {
      CHECKED_REMAINDER.compute(in, out);
      return;
    }
    long divisor = Math.abs(aligned(right, 0, scale));
    long[] values = left.longs();
    long[] result = out.longs();
    long reciprocal = Long.divideUnsigned(-1, divisor);
    for (int row = 0, size = out.size(); row < size; row++) {
      long value = values[row] * leftFactor;
      result[row] = divisor > 1 ? remainder(value, divisor, reciprocal) : value % divisor;
    }
    out.extendSigns();
  }

  /** Multiplies instead of dividing, which gives a quotient that is at most one too small. */
  private static long remainder(long value, long divisor, long reciprocal) {
    long sign = value >> 63;
    long magnitude = (value ^ sign) - sign;
    long rest = magnitude - Math.multiplyHigh(magnitude, reciprocal) * divisor - divisor;
    return ((rest + (divisor & (rest >> 63))) ^ sign) - sign;
  }

  private static void checkedSum(KernelArguments in, KernelOutput out, int sign) {
    int row = in.row();
    int scale = out.type().scale();
    if (alignsInLong(in.operand(0), row, scale) && alignsInLong(in.operand(1), row, scale)) {
      long a = aligned(in.operand(0), row, scale);
      long b = aligned(in.operand(1), row, scale);
      long sum = a + sign * b;
      if (((a ^ sum) & (sign > 0 ? b ^ sum : a ^ b)) >= 0) {
        ExactNumbers.require(ExactNumbers.store(sum, out, row));
        return;
      }
    }
    BigDecimal right = sign > 0 ? in.decimal(1) : in.decimal(1).negate();
    ExactNumbers.require(ExactNumbers.store(in.decimal(0).add(right), out, row));
  }

  private static void checkedProduct(KernelArguments in, KernelOutput out) {
    int row = in.row();
    long a = in.asLong(0);
    long b = in.asLong(1);
    if (!in.operand(0).fitsLong(row) || !in.operand(1).fitsLong(row)) {
      ExactNumbers.require(ExactNumbers.store(in.decimal(0).multiply(in.decimal(1)), out, row));
    } else if (out.type().layout() == Layout.WIDE) {
      out.setWide(row, Math.multiplyHigh(a, b), a * b); // At most 2^126, which has 38 digits.
    } else {
      ExactNumbers.require(ExactNumbers.productFits(a, b) && ExactNumbers.store(a * b, out, row));
    }
  }

  private static void divide(KernelArguments in, KernelOutput out, boolean remainder) {
    int row = in.row();
    KernelOperand left = in.operand(0);
    KernelOperand right = in.operand(1);
    int scale = Math.max(left.type().scale(), right.type().scale());
    if (in.asLong(1) == 0 && right.fitsLong(row)) {
      out.setNull(row);
    } else if (alignsInLong(left, row, scale)
        && alignsInLong(right, row, scale)
        && in.asLong(0) != Long.MIN_VALUE) {
      long a = aligned(left, row, scale);
      long b = aligned(right, row, scale);
      ExactNumbers.require(ExactNumbers.store(remainder ? a % b : a / b, out, row));
    } else {
      ExactNumbers.require(
          ExactNumbers.store(
              in.decimal(0).divideAndRemainder(in.decimal(1))[remainder ? 1 : 0], out, row));
    }
  }

  private static void changeSign(KernelArguments in, KernelOutput out, boolean negate) {
    int row = in.row();
    if (!negate) {
      out.copy(row, in.operand(0));
    } else if (in.operand(0).fitsLong(row) && in.asLong(0) != Long.MIN_VALUE) {
      ExactNumbers.require(ExactNumbers.store(-in.asLong(0), out, row));
    } else {
      ExactNumbers.require(ExactNumbers.store(in.decimal(0).negate(), out, row));
    }
  }

  /** The power of ten that brings an operand to a larger scale, or 0 if that is no long. */
  private static long factor(KernelOperand operand, int scale) {
    int shift = scale - operand.type().scale();
    return shift > Type.MAX_LONG_DIGITS ? 0 : ExactNumbers.powerOfTen(shift);
  }

  private static boolean alignsInLong(KernelOperand operand, int row, int scale) {
    long factor = factor(operand, scale);
    return factor != 0
        && operand.fitsLong(row)
        && ExactNumbers.productFits(operand.longs()[row], factor);
  }

  private static long aligned(KernelOperand operand, int row, int scale) {
    return operand.longs()[row] * factor(operand, scale);
  }

  private static int bits(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }

  /**
   * A result below 2 to this power fits the type. A DECIMAL of up to 18 digits was typed to hold
   * any result.
   */
  private static int safeBits(Type type) {
    return switch (type.kind()) {
      case TINYINT -> Byte.SIZE - 1;
      case SMALLINT -> Short.SIZE - 1;
      case INTEGER -> Integer.SIZE - 1;
      default -> Long.SIZE - 1;
    };
  }
}
