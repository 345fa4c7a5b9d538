package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.Vector;
import java.util.List;

/** COALESCE. Each operand skips the rows that already have a value. */
final class CoalesceNode extends ExprNode {
  private final List<ExprNode> operands;
  private final KernelOperand[] values;
  private final KernelOutput output;
  private long[] found = {};

  CoalesceNode(List<ExprNode> operands, Type type) {
    super(type);
    this.operands = operands;
    this.values = new KernelOperand[operands.size()];
    this.output = new KernelOutput(type);
  }

  @Override
  Vector evaluate(Batch batch, long[] skipped) {
    int rows = batch.size();
    found = copy(skipped, rows, found);
    int reached = 0;
    while (reached < values.length && !skipsAll(found, rows)) {
      KernelOperand value = operands.get(reached).read(batch, found);
      values[reached++] = value;
      for (int word = 0; word < Bitmaps.words(rows); word++) {
        found[word] |= ~value.nullWord(word);
      }
    }
    output.begin(rows, skipped);
    for (int row = 0; row < rows; row++) {
      if (!output.isNull(row)) {
        int first = 0;
        while (first < reached - 1 && values[first].isNull(row)) {
          first++;
        }
        output.copy(row, values[first]);
      }
    }
    return output.finish();
  }
}
