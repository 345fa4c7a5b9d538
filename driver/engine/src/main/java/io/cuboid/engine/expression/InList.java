package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.vector.FlatVector;

/** The kernel of IN: a hash set of the list's values, which never changes once built. */
final class InList implements Kernel {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final KernelOperand values;
  private final boolean hasNull;
  private final int shift;

  /** One more than a position in the values, or 0 for a free slot. */
  private final int[] slots;

  InList(FlatVector list) {
    values = new KernelOperand(list.type());
    values.load(list);
    hasNull = list.nulls() != null;
    // A short list gets a sparse table, in which nearly every miss ends at its first slot.
    slots = new int[Math.max(256, Integer.highestOneBit(list.size()) * 4)];
    shift = 64 - Integer.numberOfTrailingZeros(slots.length);
    for (int index = 0; index < list.size(); index++) {
      if (!list.isNull(index)) {
        slots[slotOf(values, index)] = index + 1;
      }
    }
  }

  @Override
  public void compute(KernelArguments in, KernelOutput out) {
    KernelOperand operand = in.operand(0);
    long[] result = out.longs();
    for (int row = 0; row < out.size(); row++) {
      if (!out.isNull(row)) {
        boolean found = slots[slotOf(operand, row)] != 0;
        result[row] = found ? 1 : 0;
        if (hasNull && !found) {
          out.setNull(row);
        }
      }
    }
  }

  /** The slot that holds the row's value, or else the free one where it belongs. */
  private int slotOf(KernelOperand operand, int row) {
    int slot = (int) ((hash(operand, row) * GOLDEN_RATIO) >>> shift);
    while (slots[slot] != 0 && operand.compare(row, values, slots[slot] - 1) != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private static long hash(KernelOperand operand, int row) {
    return switch (operand.layout()) {
      case LONG, WIDE -> operand.longs()[row];
      case DOUBLE -> Double.hashCode(operand.doubles()[row] + 0.0);
      case BYTES -> {
        byte[] data = operand.data();
        long hash = 0;
        for (int at = operand.start(row), end = operand.end(row); at < end; at++) {
          hash = hash * 257 + data[at];
        }
        yield hash;
      }
    };
  }
}
