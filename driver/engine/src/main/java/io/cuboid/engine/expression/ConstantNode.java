package io.cuboid.engine.expression;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A dictionary of one value, which is computed when the first row needs it. */
final class ConstantNode extends ExprNode {
  private final Supplier<FlatVector> source;
  private @Nullable FlatVector value;
  private int[] zeros = {};

  ConstantNode(Type type, Supplier<FlatVector> source) {
    super(type);
    this.source = source;
  }

  static FlatVector vectorOf(Type type, List<Expr.Literal> literals) {
    VectorBuilder values = new VectorBuilder(type, literals.size());
    literals.forEach(literal -> values.append(literal.value()));
    return values.build();
  }

  @Override
  Vector evaluate(Batch batch, long[] skipped) {
    if (value == null) {
      if (skipsAll(skipped, batch.size())) {
        return Vector.repeat(type(), null, batch.size());
      }
      value = source.get();
    }
    if (zeros.length < batch.size()) {
      zeros = new int[batch.size()];
    }
    return new DictionaryVector(zeros, value, batch.size());
  }
}
