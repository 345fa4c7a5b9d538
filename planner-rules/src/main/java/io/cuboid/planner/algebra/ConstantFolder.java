package io.cuboid.planner.algebra;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.type.Type;

/** Replaces constant expressions by their values, as the engine computes them. */
public record ConstantFolder(Evaluator evaluator) {
  /** Folds an expression whose operands are folded, or are casts of what is. */
  public Expr fold(Expr expression) {
    if (expression instanceof Expr.Leaf || !isConstant(expression)) {
      return expression;
    }
    try {
      return evaluator.fold(expression);
    } catch (CuboidException e) {
      Cancellation.current().check();
      // It may sit in a CASE branch that no row reaches; if one does, it fails then.
      return expression;
    }
  }

  private static boolean isConstant(Expr expression) {
    if (expression instanceof Expr.ColumnRef
        || expression instanceof Expr.Unresolved
        || RowPolicyBarrier.is(expression)
        || expression.equals(OptimizationFence.MARK)
        || (expression instanceof Expr.Call call && call.has(Property.NONDETERMINISTIC))) {
      return false;
    }
    for (Expr operand : expression.operands()) {
      if (!isConstant(operand)) {
        return false;
      }
    }
    return true;
  }

  public Expr cast(Expr expression, Type type) {
    if (expression instanceof Expr.Literal literal && !literal.type().equals(type)) {
      // Long lists are mostly of these, and they need no kernel.
      boolean widens = literal.type().equals(Type.INTEGER) && type.equals(Type.BIGINT);
      if (literal.value() == null || widens) {
        return new Expr.Literal(literal.value(), type);
      }
    }
    return fold(expression.as(type));
  }
}
