package io.cuboid.spi.function;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.vector.Batch;
import java.time.ZoneId;
import java.util.List;

/** Compiles and folds expressions. Safe for any number of threads. */
public interface Evaluator {
  CompiledExpr compile(Expr expression);

  /**
   * This evaluator, with compiled expressions that stop in the middle of a slow batch when
   * cancelled.
   */
  default Evaluator cancelledBy(Cancellation cancellation) {
    return this;
  }

  /** This evaluator, with casts that read a text such as {@code 09:30Z} on a zone's clocks. */
  default Evaluator in(ZoneId zone) {
    return this;
  }

  /** The value of an expression that reads no column. */
  default Expr.Literal fold(Expr constant) {
    Object value = compile(constant).evaluate(new Batch(List.of(), 1)).get(0);
    return new Expr.Literal(value, constant.type());
  }
}
