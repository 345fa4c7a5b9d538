package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.type.Layout;

/** The kernels of comparisons, NOT and IS NULL. */
final class Predicates {
  static final Kernel NOT =
      (in, out) -> {
        long[] values = in.operand(0).longs();
        long[] result = out.longs();
        for (int row = 0; row < out.size(); row++) {
          result[row] = values[row] ^ 1;
        }
      };

  static final Kernel IS_NULL = ((Kernel) Predicates::isNull).seeingNulls();

  private Predicates() {}

  static Kernel comparing(Comparison comparison) {
    if (comparison == Comparison.NOT_DISTINCT) {
      return Kernel.ofBoolean(Predicates::notDistinct).seeingNulls();
    }
    long ifLess = comparison.holds(-1) ? 1 : 0;
    long ifEqual = comparison.holds(0) ? 1 : 0;
    long ifGreater = comparison.holds(1) ? 1 : 0;
    return (in, out) -> {
      KernelOperand left = in.operand(0);
      KernelOperand right = in.operand(1);
      long[] result = out.longs();
      if (left.layout() == Layout.LONG) {
        long[] a = left.longs();
        long[] b = right.longs();
        for (int row = 0; row < out.size(); row++) {
          long less = less(a[row], b[row]);
          long greater = less(b[row], a[row]);
          result[row] = (less & ifLess) | (greater & ifGreater) | (~(less | greater) & ifEqual);
        }
        return;
      }
      for (int row = 0; row < out.size(); row++) {
        if (!out.isNull(row)) {
          int order = left.compare(row, right, row);
          result[row] = order < 0 ? ifLess : order > 0 ? ifGreater : ifEqual;
        }
      }
    };
  }

  /** 1 if {@code a < b} and else 0, without a branch for unsorted data to mispredict. */
  private static long less(long a, long b) {
    long difference = a - b;
    return (difference ^ ((a ^ b) & (difference ^ a))) >>> 63;
  }

  private static boolean notDistinct(KernelArguments in) {
    return (in.isNull(0) || in.isNull(1))
        ? in.isNull(0) == in.isNull(1)
        : in.operand(0).compare(in.row(), in.operand(1), in.row()) == 0;
  }

  private static void isNull(KernelArguments in, KernelOutput out) {
    KernelOperand operand = in.operand(0);
    long[] result = out.longs();
    for (int row = 0; row < out.size(); row++) {
      result[row] = (operand.nullWord(row >>> 6) >>> row) & 1;
    }
  }
}
