package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Expr;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * {@code (a AND b) OR (a AND c)} becomes {@code a AND (b OR c)}, so that a join condition which is
 * repeated in every branch can be a key.
 */
public final class FactorDisjunctions {
  private FactorDisjunctions() {}

  static Expr apply(Expr condition) {
    return Logic.and(
        Plans.map(
            condition.conjuncts(),
            conjunct -> conjunct instanceof Expr.Or or ? factor(or) : conjunct));
  }

  private static Expr factor(Expr.Or or) {
    Set<Expr> common = new LinkedHashSet<>(or.operands().get(0).conjuncts());
    or.operands().forEach(branch -> common.retainAll(new HashSet<>(branch.conjuncts())));
    common.removeIf(conjunct -> !Fallibility.cannotFail(conjunct));
    if (common.isEmpty()) {
      return or;
    }
    Expr rest =
        Logic.or(
            Plans.map(
                or.operands(),
                branch ->
                    Logic.and(
                        branch.conjuncts().stream()
                            .filter(conjunct -> !common.contains(conjunct))
                            .toList())));
    return Logic.and(Plans.concat(List.copyOf(common), List.of(rest)));
  }
}
