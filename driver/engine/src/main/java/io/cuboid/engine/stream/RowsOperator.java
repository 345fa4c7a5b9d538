package io.cuboid.engine.stream;

import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.Iterator;
import java.util.List;

/** Rows written out in the query. */
public record RowsOperator(Plan.Rows plan) implements Operator {
  @Override
  public OperatorOutput open(OperatorContext context) {
    Iterator<List<Expr>> rows = plan.rows().iterator();
    return OperatorOutput.of(() -> rows.hasNext() ? nextBatch(rows, context) : null);
  }

  private Batch nextBatch(Iterator<List<Expr>> rows, OperatorContext context) {
    Evaluator evaluator = context.evaluator();
    BatchBuilder batch = new BatchBuilder(plan.types(), 0);
    do {
      List<Expr> row = rows.next();
      for (int column = 0; column < row.size(); column++) {
        Expr cell = row.get(column);
        Expr.Literal value = cell instanceof Expr.Literal literal ? literal : evaluator.fold(cell);
        batch.column(column).append(value.value());
      }
      batch.endRow();
    } while (rows.hasNext() && !batch.isFull(context.batchRows()));
    return batch.build();
  }
}
