package io.cuboid.planner.subquery;

import io.cuboid.spi.expr.Expr;

/**
 * Calls that stand for something in a plan under construction. Their first operand says for what.
 */
final class Placeholders {
  private Placeholders() {}

  /** The number in a call of this function, or -1 for any other expression. */
  static int number(String function, Expr expression) {
    return expression instanceof Expr.Call call
            && call.function().equals(function)
            && call.operands().get(0) instanceof Expr.Literal literal
            && literal.value() instanceof Long number
        ? Math.toIntExact(number)
        : -1;
  }
}
