package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Evaluates a large expression tree a slice of rows at a time. Every node keeps buffers as long as
 * its batch, so a CASE of a thousand branches over a whole dictionary would otherwise take
 * gigabytes.
 */
final class SlicingNode extends ExprNode {
  /** The limit on a tree's number of nodes times a slice's number of rows. */
  private static final int MAX_CELLS = 1 << 20;

  private final ExprNode tree;
  private final BitSet columns;
  private final int sliceRows;
  private final KernelOutput output;

  SlicingNode(ExprNode tree, long nodes, BitSet columns) {
    super(tree.type());
    this.tree = tree;
    this.columns = columns;
    this.sliceRows = Long.SIZE * (int) Math.max(1, MAX_CELLS / Long.SIZE / nodes);
    this.output = new KernelOutput(tree.type());
  }

  @Override
  Vector evaluate(Batch batch, long[] skipped) {
    if (batch.size() <= sliceRows) {
      return tree.evaluate(batch, skipped);
    }
    output.begin(batch.size(), skipped);
    for (int from = 0; from < batch.size(); from += sliceRows) {
      int to = Math.min(from + sliceRows, batch.size());
      long[] skippedHere = Arrays.copyOfRange(skipped, from / Long.SIZE, Bitmaps.words(to));
      KernelOperand values = tree.read(slice(batch, from, to), skippedHere);
      for (int row = from; row < to; row++) {
        if (!output.isNull(row)) {
          output.copy(row, values, row - from);
        }
      }
    }
    return output.finish();
  }

  @Override
  void narrow(Batch batch, long[] skipped) {
    if (batch.size() <= sliceRows) {
      tree.narrow(batch, skipped);
    } else {
      super.narrow(batch, skipped);
    }
  }

  /** Copies only the columns that the tree reads. The others keep their places, unread. */
  private Batch slice(Batch batch, int from, int to) {
    int[] rows = IntStream.range(from, to).toArray();
    List<Vector> sliced = new ArrayList<>(batch.columns());
    columns.stream()
        .forEach(column -> sliced.set(column, batch.column(column).select(rows, rows.length)));
    return new Batch(sliced, rows.length);
  }
}
