package io.cuboid.engine.expression;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;

/** A column of the input, as it arrives. */
final class ColumnNode extends ExprNode {
  private final int index;

  ColumnNode(int index, Type type) {
    super(type);
    this.index = index;
  }

  @Override
  Vector evaluate(Batch batch, long[] skipped) {
    return batch.column(index);
  }
}
