package io.cuboid.engine.stream;

import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;

/** The rows for which a condition is true. */
public record FilterOperator(Operator input, Expr condition) implements Operator {
  @Override
  public OperatorOutput open(OperatorContext context) {
    return input
        .open(context)
        .map(
            () -> {
              CompiledExpr computation = context.evaluator().compile(condition);
              int[] rows = new int[context.batchRows()];
              return batch -> {
                int count = computation.select(batch, rows);
                return count == 0
                    ? null
                    : count == batch.size() ? batch : batch.select(rows, count);
              };
            });
  }
}
