package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * AND, OR and NOT, in their flattest form. Operands keep their order, since one may guard the next.
 */
public final class Logic {
  private Logic() {}

  public static Expr and(List<Expr> operands) {
    List<Expr> flat = flatten(operands, Expr.And.class, Expr.Literal.TRUE);
    return flat.contains(Expr.Literal.FALSE) ? Expr.Literal.FALSE : Expr.allOf(flat);
  }

  public static Expr or(List<Expr> operands) {
    List<Expr> flat = flatten(operands, Expr.Or.class, Expr.Literal.FALSE);
    if (flat.contains(Expr.Literal.TRUE)) {
      return Expr.Literal.TRUE;
    }
    return flat.isEmpty()
        ? Expr.Literal.FALSE
        : flat.size() == 1 ? flat.get(0) : asList(flat).orElseGet(() -> new Expr.Or(flat));
  }

  private static List<Expr> flatten(List<Expr> operands, Class<? extends Expr> kind, Expr neutral) {
    Set<Expr> seen = new HashSet<>(Set.of(neutral));
    List<Expr> flat = new ArrayList<>();
    for (Expr operand : operands) {
      for (Expr part : kind.isInstance(operand) ? operand.operands() : List.of(operand)) {
        if (seen.add(part) || !part.isDeterministic()) {
          flat.add(part);
        }
      }
    }
    return flat;
  }

  /** {@code a = 1 OR a = 2} as an IN list. */
  private static Optional<Expr> asList(List<Expr> disjuncts) {
    List<Expr.Literal> values = new ArrayList<>();
    Set<Expr> subjects = new HashSet<>();
    for (Expr disjunct : disjuncts) {
      if (disjunct instanceof Expr.In in) {
        values.addAll(in.values());
      } else if (disjunct instanceof Expr.Compare compare
          && compare.comparison() == Comparison.EQUAL
          && compare.right() instanceof Expr.Literal value) {
        values.add(value);
      } else {
        return Optional.empty();
      }
      subjects.add(disjunct.operands().get(0));
    }
    Expr subject = subjects.iterator().next();
    return subjects.size() == 1 && subject.isDeterministic()
        ? Optional.of(new Expr.In(subject, values.stream().distinct().toList()))
        : Optional.empty();
  }

  /**
   * What an OR says through only some of its conjuncts, such as those on one table: one condition
   * that cannot fail, or none unless each branch has such a conjunct.
   */
  public static List<Expr> implied(List<Expr> branches, Predicate<Expr> usable) {
    Expr weaker =
        or(
            Plans.map(
                branches,
                branch ->
                    and(
                        branch.conjuncts().stream()
                            .filter(usable)
                            .filter(Fallibility::cannotFail)
                            .toList())));
    return weaker.equals(Expr.Literal.TRUE) ? List.of() : List.of(weaker);
  }

  static Expr not(Expr operand) {
    if (operand instanceof Expr.Not not) {
      return not.operand();
    }
    if (operand instanceof Expr.And and) {
      return or(Plans.map(and.operands(), Logic::not));
    }
    if (operand instanceof Expr.Or or) {
      return and(Plans.map(or.operands(), Logic::not));
    }
    if (operand instanceof Expr.Literal literal) {
      return literal.value() instanceof Boolean truth
          ? new Expr.Literal(!truth, Type.BOOLEAN)
          : literal;
    }
    if (!(operand instanceof Expr.Compare compare)) {
      return new Expr.Not(operand);
    }
    Function<Comparison, Expr> instead =
        opposite -> new Expr.Compare(opposite, compare.left(), compare.right());
    return switch (compare.comparison()) {
      case EQUAL -> instead.apply(Comparison.NOT_EQUAL);
      case NOT_EQUAL -> instead.apply(Comparison.EQUAL);
      case LESS -> instead.apply(Comparison.GREATER_OR_EQUAL);
      case LESS_OR_EQUAL -> instead.apply(Comparison.GREATER);
      case GREATER -> instead.apply(Comparison.LESS_OR_EQUAL);
      case GREATER_OR_EQUAL -> instead.apply(Comparison.LESS);
      case NOT_DISTINCT -> new Expr.Not(operand);
    };
  }

  /** A condition that is true for the same rows, and may be FALSE where this one is NULL. */
  static Expr nullAsFalse(Expr condition) {
    if (condition instanceof Expr.And and) {
      return and(Plans.map(and.operands(), Logic::nullAsFalse));
    }
    if (condition instanceof Expr.Or or) {
      return or(Plans.map(or.operands(), Logic::nullAsFalse));
    }
    if (condition instanceof Expr.Compare compare) {
      if (compare.comparison() == Comparison.NOT_DISTINCT
          && compare.right().equals(Expr.Literal.TRUE)) {
        return nullAsFalse(compare.left());
      }
      if (compare.comparison() == Comparison.EQUAL
          && compare.left().equals(compare.right())
          && compare.isDeterministic()) {
        return new Expr.Not(new Expr.IsNull(compare.left()));
      }
    }
    return condition.equals(Literals.UNKNOWN) ? Expr.Literal.FALSE : condition;
  }

  /**
   * What a comparison gives when its result is the same for every value: that, or NULL for NULL.
   */
  static Expr unlessNull(Expr value, boolean result) {
    Expr nullOrFalse = new Expr.And(List.of(new Expr.IsNull(value), Literals.UNKNOWN));
    return result ? not(nullOrFalse) : nullOrFalse;
  }
}
