package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The root of a compiled expression, which skips no row. Rows for which some step would build too
 * much text at once are computed in halves.
 */
final class CompiledTree implements CompiledExpr {
  private final ExprNode root;
  private long[] skipped = {};

  CompiledTree(ExprNode root) {
    this.root = root;
  }

  @Override
  public Vector evaluate(Batch batch) {
    Vector small = evaluateIfSmall(batch);
    if (small != null) {
      return small;
    }
    VectorBuilder all = new VectorBuilder(root.type(), batch.size());
    all.appendAll(evaluate(batch.slice(0, batch.size() / 2)));
    all.appendAll(evaluate(batch.slice(batch.size() / 2, batch.size())));
    return all.build();
  }

  @Override
  public @Nullable Vector evaluateIfSmall(Batch batch) {
    skipNone(batch.size());
    try {
      return root.evaluate(batch, skipped);
    } catch (KernelOutput.Overflow tooManyRows) {
      return null;
    }
  }

  @Override
  public int select(Batch batch, int[] rows) {
    int size = batch.size();
    skipNone(size);
    try {
      root.narrow(batch, skipped);
    } catch (KernelOutput.Overflow tooManyRows) {
      return selectInHalves(batch, rows);
    }
    if ((size & 63) != 0) {
      skipped[size >>> 6] |= -1L << size;
    }
    int count = 0;
    for (int word = 0; word < Bitmaps.words(size); word++) {
      for (long passed = ~skipped[word]; passed != 0; passed &= passed - 1) {
        rows[count++] = (word << 6) + Long.numberOfTrailingZeros(passed);
      }
    }
    return count;
  }

  private int selectInHalves(Batch batch, int[] rows) {
    int half = batch.size() / 2;
    int count = select(batch.slice(0, half), rows);
    int[] later = new int[batch.size() - half];
    for (int i = 0, passed = select(batch.slice(half, batch.size()), later); i < passed; i++) {
      rows[count++] = half + later[i];
    }
    return count;
  }

  private void skipNone(int rows) {
    if (skipped.length < Bitmaps.words(rows)) {
      skipped = Bitmaps.allocate(rows);
    }
    Arrays.fill(skipped, 0, Bitmaps.words(rows), 0);
  }
}
