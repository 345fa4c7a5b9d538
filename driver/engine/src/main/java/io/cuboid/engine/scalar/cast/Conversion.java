package io.cuboid.engine.scalar.cast;

import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;

/** Converts one row that is not NULL. */
@FunctionalInterface
interface Conversion {
  /** Whether the value has a counterpart in the output's type. */
  boolean convert(KernelOperand in, KernelOutput out, int row);
}
