package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.Vector;
import java.util.List;

/** AND or OR. Each operand skips the rows that those before it have decided. */
final class LogicNode extends ExprNode {
  private final boolean conjunction;
  private final List<ExprNode> operands;
  private final KernelOutput output = new KernelOutput(Type.BOOLEAN);
  private long[] decided = {};
  private long[] unknown = {};

  LogicNode(boolean conjunction, List<ExprNode> operands) {
    super(Type.BOOLEAN);
    this.conjunction = conjunction;
    this.operands = operands;
  }

  @Override
  Vector evaluate(Batch batch, long[] skipped) {
    int rows = batch.size();
    int words = Bitmaps.words(rows);
    long flip = conjunction ? -1 : 0;
    decided = copy(skipped, rows, decided);
    unknown = copy(skipped, rows, unknown);
    for (int index = 0; index < operands.size() && !skipsAll(decided, rows); index++) {
      KernelOperand truth = operands.get(index).read(batch, decided);
      for (int word = 0; word < words; word++) {
        decided[word] |= (truth.oneWord(word) ^ flip) & ~truth.nullWord(word);
        unknown[word] |= truth.nullWord(word);
      }
    }
    output.begin(rows, skipped);
    for (int word = 0; word < words; word++) {
      output.setNulls(word, unknown[word] & ~decided[word]);
    }
    long[] values = output.longs();
    for (int row = 0; row < rows; row++) {
      values[row] = ((decided[row >>> 6] ^ flip) >>> row) & 1;
    }
    return output.finish();
  }

  @Override
  void narrow(Batch batch, long[] skipped) {
    if (!conjunction) {
      super.narrow(batch, skipped);
      return;
    }
    for (int index = 0; index < operands.size() && !skipsAll(skipped, batch.size()); index++) {
      operands.get(index).narrow(batch, skipped);
    }
  }
}
