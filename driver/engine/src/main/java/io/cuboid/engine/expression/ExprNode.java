package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.Vector;

/**
 * A compiled expression, which one thread owns.
 *
 * <p>Branches copy no rows. Instead a bitmap names the {@code skipped} rows, those whose value
 * nobody needs: a node gives them any value and raises no error for them.
 */
abstract class ExprNode {
  private final KernelOperand result;

  ExprNode(Type type) {
    result = new KernelOperand(type);
  }

  final Type type() {
    return result.type();
  }

  /** A value for each row, valid until the next call. */
  abstract Vector evaluate(Batch batch, long[] skipped);

  /** Like {@link #evaluate}, but ready to be read row by row. */
  final KernelOperand read(Batch batch, long[] skipped) {
    result.load(evaluate(batch, skipped));
    return result;
  }

  /** Adds the rows for which this condition is not true to the skipped ones. */
  void narrow(Batch batch, long[] skipped) {
    KernelOperand truth = read(batch, skipped);
    for (int word = 0; word < Bitmaps.words(batch.size()); word++) {
      skipped[word] |= ~truth.oneWord(word) | truth.nullWord(word);
    }
  }

  static boolean skipsAll(long[] skipped, int rows) {
    for (int word = 0; word < rows >>> 6; word++) {
      if (skipped[word] != -1) {
        return false;
      }
    }
    return (rows & 63) == 0 || (skipped[rows >>> 6] | -1L << rows) == -1;
  }

  /** Copies a bitmap into {@code buffer}, or into a new array if that is too short. */
  static long[] copy(long[] bitmap, int rows, long[] buffer) {
    int words = Bitmaps.words(rows);
    long[] copy = buffer.length >= words ? buffer : new long[words];
    System.arraycopy(bitmap, 0, copy, 0, words);
    return copy;
  }
}
