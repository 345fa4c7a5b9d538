package io.cuboid.engine.scalar.number;

import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.type.Type;

/** Kernels over REAL and DOUBLE. Each has a loop of its own, so that the JIT can vectorize it. */
public final class FloatingArithmetic {
  private FloatingArithmetic() {}

  public static void add(KernelArguments in, KernelOutput out) {
    double[] a = in.operand(0).doubles();
    double[] b = in.operand(1).doubles();
    double[] result = out.doubles();
    for (int row = 0; row < out.size(); row++) {
      result[row] = a[row] + b[row];
    }
    narrow(out);
  }

  public static void subtract(KernelArguments in, KernelOutput out) {
    double[] a = in.operand(0).doubles();
    double[] b = in.operand(1).doubles();
    double[] result = out.doubles();
    for (int row = 0; row < out.size(); row++) {
      result[row] = a[row] - b[row];
    }
    narrow(out);
  }

  public static void multiply(KernelArguments in, KernelOutput out) {
    double[] a = in.operand(0).doubles();
    double[] b = in.operand(1).doubles();
    double[] result = out.doubles();
    for (int row = 0; row < out.size(); row++) {
      result[row] = a[row] * b[row];
    }
    narrow(out);
  }

  public static void divide(KernelArguments in, KernelOutput out) {
    double[] a = in.operand(0).doubles();
    double[] b = in.operand(1).doubles();
    double[] result = out.doubles();
    for (int row = 0; row < out.size(); row++) {
      result[row] = a[row] / b[row];
    }
    nullWhereZero(b, out);
  }

  public static void quotient(KernelArguments in, KernelOutput out) {
    divide(in, out);
    double[] result = out.doubles();
    for (int row = 0; row < out.size(); row++) {
      result[row] = truncate(result[row]);
    }
  }

  public static void remainder(KernelArguments in, KernelOutput out) {
    double[] a = in.operand(0).doubles();
    double[] b = in.operand(1).doubles();
    double[] result = out.doubles();
    for (int row = 0; row < out.size(); row++) {
      result[row] = a[row] % b[row];
    }
    nullWhereZero(b, out);
  }

  public static double truncate(double value) {
    return value < 0 ? Math.ceil(value) : Math.floor(value);
  }

  /** The nearest whole number, with halves away from zero. */
  public static double round(double value) {
    double whole = truncate(value);
    return Math.abs(value - whole) >= 0.5 ? whole + Math.signum(value) : whole;
  }

  private static void nullWhereZero(double[] divisors, KernelOutput out) {
    for (int row = 0; row < out.size(); row++) {
      if (divisors[row] == 0) {
        out.setNull(row);
      }
    }
  }

  private static void narrow(KernelOutput out) {
    if (out.type().equals(Type.REAL)) {
      double[] result = out.doubles();
      for (int row = 0; row < out.size(); row++) {
        result[row] = (float) result[row];
      }
    }
  }
}
