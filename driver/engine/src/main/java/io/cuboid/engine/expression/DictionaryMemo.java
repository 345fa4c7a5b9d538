package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.List;

/**
 * An expression's results for those values of a large dictionary that rows have needed so far. Each
 * is computed once, and only a value that a row needs can raise an error.
 */
final class DictionaryMemo {
  private final ExprNode expression;
  private final FlatVector dictionary;

  /** Begins with a NULL, which is what a skipped row gets if its value has no result yet. */
  private final VectorBuilder results;

  /** For each code, its position in the results, or 0. */
  private final int[] positionOfCode;

  private final KernelOperand texts;
  private final KernelOutput output;
  private int[] positions = {};
  private int[] fresh = {};

  /** The expression reads the dictionary's values as the only column of its batch. */
  DictionaryMemo(ExprNode expression, FlatVector dictionary) {
    this.expression = expression;
    this.dictionary = dictionary;
    positionOfCode = new int[dictionary.size()];
    results = new VectorBuilder(expression.type(), 0);
    results.appendNull();
    texts = new KernelOperand(expression.type());
    output = new KernelOutput(expression.type());
  }

  long retainedBytes() {
    return results.retainedBytes() + (long) Integer.BYTES * positionOfCode.length;
  }

  Vector evaluate(int[] codes, int rows, long[] skipped) {
    if (positions.length < rows) {
      positions = new int[rows];
      fresh = new int[rows];
    }
    for (int row = 0; row < rows; row++) {
      positions[row] = positionOfCode[codes[row]];
    }
    int count = 0;
    for (int row = 0; row < rows; row++) {
      if (positions[row] == 0 && !Bitmaps.get(skipped, row)) {
        int code = codes[row];
        if (positionOfCode[code] == 0) {
          positionOfCode[code] = results.size() + count;
          fresh[count++] = code;
        }
        positions[row] = positionOfCode[code];
      }
    }
    if (count > 0) {
      compute(count);
    }
    if (results.type().layout() != Layout.BYTES) {
      return results.build().select(positions, rows);
    }
    // A kernel's output refuses to spell out more text than a batch may hold.
    texts.load(new DictionaryVector(positions, results.build(), rows));
    output.begin(rows, skipped);
    for (int row = 0; row < rows; row++) {
      if (!output.isNull(row)) {
        output.copy(row, texts);
      }
    }
    return output.finish();
  }

  private void compute(int count) {
    try {
      Batch values = new Batch(List.of(dictionary.select(fresh, count)), count);
      results.appendAll(expression.evaluate(values, Bitmaps.allocate(count)));
    } catch (RuntimeException e) {
      // After an overflow the same rows come again, fewer at a time.
      for (int i = 0; i < count; i++) {
        positionOfCode[fresh[i]] = 0;
      }
      throw e;
    }
  }
}
