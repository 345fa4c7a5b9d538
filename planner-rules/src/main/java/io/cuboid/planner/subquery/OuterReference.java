package io.cuboid.planner.subquery;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** A value of the enclosing query, as it stands in a subquery's plan until that is joined. */
public record OuterReference(int slot, Type type) implements Expr.Unresolved {
  /** So that nothing takes it for a constant. */
  @Override
  public boolean isDeterministic() {
    return false;
  }

  /** The slot of an expression that is just an outer value, or else -1. */
  static int slotOf(Expr expression) {
    return expression instanceof OuterReference outer ? outer.slot : -1;
  }

  static boolean isIn(Expr expression) {
    return Plans.nodes(expression).stream().anyMatch(node -> slotOf(node) >= 0);
  }

  public static boolean isIn(Plan plan) {
    return !slots(plan).isEmpty();
  }

  static BitSet slots(Plan plan) {
    BitSet slots = new BitSet();
    Plans.expressions(plan)
        .forEach(
            expression ->
                Plans.nodes(expression).stream()
                    .mapToInt(OuterReference::slotOf)
                    .filter(slot -> slot >= 0)
                    .forEach(slots::set));
    plan.inputs().forEach(input -> slots.or(slots(input)));
    return slots;
  }

  static Expr replace(Expr expression, IntFunction<Expr> value) {
    int slot = slotOf(expression);
    return slot >= 0
        ? value.apply(slot)
        : expression.mapOperands(operand -> replace(operand, value));
  }

  /** An equality between something of the subquery's own and something of the enclosing query's. */
  record Link(Expr inner, Expr outer) {
    static Optional<Link> of(Expr condition) {
      if (!(condition instanceof Expr.Compare compare
          && compare.comparison() == Comparison.EQUAL)) {
        return Optional.empty();
      }
      return Stream.of(
              new Link(compare.left(), compare.right()), new Link(compare.right(), compare.left()))
          .filter(
              link ->
                  link.inner.isDeterministic()
                      && isIn(link.outer)
                      && link.outer.references().isEmpty())
          .findFirst();
    }
  }
}
