package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.List;

/** Folds constants, and brings conditions to the plain forms that scanners and sources know. */
public record Simplifier(ConstantFolder folding) {
  public Expr simplify(Expr expression) {
    if (expression instanceof Expr.Leaf) {
      return expression;
    }
    Expr node = folding.fold(expression.mapOperands(this::simplify));
    if (node instanceof Expr.And and) {
      return Logic.and(and.operands());
    }
    if (node instanceof Expr.Or or) {
      return Logic.or(or.operands());
    }
    if (node instanceof Expr.Not not) {
      return Logic.not(not.operand());
    }
    if (node instanceof Expr.Compare compare) {
      return comparison(compare);
    }
    if (node instanceof Expr.In in) {
      return UnwrapCasts.apply(in);
    }
    return node instanceof Expr.Case choice ? reachable(choice) : node;
  }

  /** The conjuncts of a condition for which NULL is as good as FALSE; none for TRUE. */
  public List<Expr> conjuncts(Expr condition) {
    Expr simple = FactorDisjunctions.apply(Logic.nullAsFalse(simplify(condition)));
    return simple.equals(Expr.Literal.TRUE) ? List.of() : simple.conjuncts();
  }

  private Expr comparison(Expr.Compare compare) {
    if (compare.left() instanceof Expr.Literal && !(compare.right() instanceof Expr.Literal)) {
      return comparison(
          new Expr.Compare(compare.comparison().swapped(), compare.right(), compare.left()));
    }
    if (!(compare.right() instanceof Expr.Literal constant)) {
      return compare;
    }
    if (constant.value() == null) {
      return compare.comparison() == Comparison.NOT_DISTINCT
          ? new Expr.IsNull(compare.left())
          : Literals.UNKNOWN;
    }
    Expr unwrapped =
        UnwrapCasts.apply(compare, constant)
            .or(() -> UnwrapDateParts.apply(compare, constant))
            .orElse(null);
    return unwrapped == null ? compare : simplify(unwrapped);
  }

  /** A CASE without the branches that constant conditions rule out. */
  private static Expr reachable(Expr.Case choice) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    Expr otherwise = choice.otherwise();
    for (int branch = 0; branch < choice.conditions().size(); branch++) {
      Expr condition = choice.conditions().get(branch);
      if (condition.equals(Expr.Literal.TRUE)) {
        otherwise = choice.results().get(branch);
        break;
      }
      if (!(condition instanceof Expr.Literal)) {
        conditions.add(condition);
        results.add(choice.results().get(branch));
      }
    }
    return conditions.isEmpty() ? otherwise : new Expr.Case(conditions, results, otherwise);
  }
}
