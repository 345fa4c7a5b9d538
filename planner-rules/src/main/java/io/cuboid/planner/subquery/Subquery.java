package io.cuboid.planner.subquery;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A query in an expression, until {@link SubqueryRewriter} turns it into a join. Two are equal only
 * if they stem from one mention, since each mention of a query with {@code random()} has own rows.
 *
 * @param compared for {@link Kind#ANY}, the values that are compared with the query's columns
 * @param outer the values of the enclosing query, to which the plan's {@link OuterReference}s point
 */
public record Subquery(
    Kind kind, Plan plan, Comparison comparison, List<Expr> compared, List<Expr> outer, Type type)
    implements Expr.Unresolved {

  /** What the expression asks of the query. */
  public enum Kind {
    SCALAR,
    EXISTS,
    ANY
  }

  public static Subquery scalar(Plan plan, List<Expr> outer) {
    return new Subquery(Kind.SCALAR, plan, Comparison.EQUAL, List.of(), outer, plan.types().get(0));
  }

  public static Subquery exists(Plan plan, List<Expr> outer) {
    return new Subquery(Kind.EXISTS, plan, Comparison.EQUAL, List.of(), outer, Type.BOOLEAN);
  }

  static boolean isIn(Expr expression) {
    return expression instanceof Subquery
        || expression.operands().stream().anyMatch(Subquery::isIn);
  }

  public Subquery withPlan(Plan other) {
    return new Subquery(kind, other, comparison, compared, outer, type);
  }

  @Override
  public List<Expr> operands() {
    return Plans.concat(compared, outer);
  }

  @Override
  public Expr mapOperands(UnaryOperator<Expr> change) {
    return new Subquery(
        kind, plan, comparison, Plans.map(compared, change), Plans.map(outer, change), type);
  }

  /** So that no rule folds or copies it. */
  @Override
  public boolean isDeterministic() {
    return false;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Subquery that
        && plan == that.plan
        && kind == that.kind
        && operands().equals(that.operands());
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, operands());
  }
}
