package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.List;

/**
 * Marks a row policy's condition in a plan. An error could reveal a hidden row, so an expression
 * that can fail is computed only where the policy holds. The mark is a call that the engine does
 * not know: if the optimizer misses one, the query fails instead of leaking.
 */
public final class RowPolicyBarrier {
  private static final String FUNCTION = "row policy";

  private RowPolicyBarrier() {}

  public static Expr of(Expr policy) {
    return new Expr.Call(FUNCTION, List.of(policy), Type.BOOLEAN, true);
  }

  public static boolean is(Expr condition) {
    return condition instanceof Expr.Call call && call.function().equals(FUNCTION);
  }

  /** The policies among some conjuncts. */
  public static List<Expr> policies(List<Expr> conditions) {
    return conditions.stream()
        .filter(RowPolicyBarrier::is)
        .map(each -> each.operands().get(0))
        .toList();
  }

  /** An expression that is NULL, and cannot fail, where one of the policies does not hold. */
  public static Expr guard(Expr value, List<Expr> policies) {
    return policies.isEmpty() || Fallibility.cannotFail(value)
        ? value
        : Plans.onlyIf(Expr.allOf(policies), value);
  }

  /** Whether a plan has a barrier anywhere. */
  public static boolean isIn(Plan plan) {
    return plan.walk()
        .flatMap(node -> Plans.expressions(node).stream())
        .anyMatch(value -> value.conjuncts().stream().anyMatch(RowPolicyBarrier::is));
  }
}
