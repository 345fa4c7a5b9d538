package io.cuboid.engine.scalar.kernel;

import io.cuboid.spi.error.SqlState;
import java.time.DateTimeException;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes a function for one batch. Threads share a kernel, so it keeps no state.
 *
 * <p>The rows that nobody needs arrive NULL in the output, and so do those with a NULL argument
 * unless the kernel {@link #seesNulls}. Their arguments are arbitrary and must cause no error.
 */
@FunctionalInterface
public interface Kernel {
  void compute(KernelArguments in, KernelOutput out);

  /** Whether the kernel decides for itself what a NULL argument means. */
  default boolean seesNulls() {
    return false;
  }

  /** This kernel, called for rows with NULL arguments too. */
  default Kernel seeingNulls() {
    Kernel kernel = this;
    return new Kernel() {
      @Override
      public void compute(KernelArguments in, KernelOutput out) {
        kernel.compute(in, out);
      }

      @Override
      public boolean seesNulls() {
        return true;
      }
    };
  }

  /** A value of the current row, as {@link KernelOutput#set} takes it. */
  @FunctionalInterface
  interface RowValue {
    @Nullable Object of(KernelArguments in);
  }

  /**
   * Runs {@code step} at each row that is needed. An overflow in Java's exact arithmetic or its
   * calendar becomes an error that shows the row.
   */
  static Kernel eachRow(BiConsumer<KernelArguments, KernelOutput> step) {
    return (in, out) -> {
      try {
        for (int row = 0; row < out.size(); row++) {
          if (!out.isNull(row)) {
            in.moveTo(row);
            step.accept(in, out);
          }
        }
      } catch (ArithmeticException | DateTimeException overflow) {
        throw in.error(SqlState.OUT_OF_RANGE, "is out of range for " + out.type());
      }
    };
  }

  static Kernel ofLong(ToLongFunction<KernelArguments> function) {
    return eachRow((in, out) -> out.setLong(in.row(), function.applyAsLong(in)));
  }

  static Kernel ofDouble(ToDoubleFunction<KernelArguments> function) {
    return eachRow((in, out) -> out.doubles()[in.row()] = function.applyAsDouble(in));
  }

  static Kernel ofBoolean(Predicate<KernelArguments> function) {
    return eachRow((in, out) -> out.longs()[in.row()] = function.test(in) ? 1 : 0);
  }

  /** For the functions that are rare enough to afford an object for each row. */
  static Kernel ofValue(RowValue function) {
    return eachRow((in, out) -> out.set(in.row(), function.of(in)));
  }
}
