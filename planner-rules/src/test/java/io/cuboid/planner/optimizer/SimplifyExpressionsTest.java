package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.SIMPLIFIER;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.equal;
import static io.cuboid.planner.optimizer.TestPlans.filter;
import static io.cuboid.planner.optimizer.TestPlans.is;
import static io.cuboid.planner.optimizer.TestPlans.project;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimplifyExpressionsTest {
  private final Rule rule = new SimplifyExpressions(SIMPLIFIER);

  @Test
  void negationsAndDisjunctionsBecomePlainComparisons() {
    Expr differs = new Expr.Not(equal(Literals.integer(5), column(0)));
    assertRewrites(
        rule,
        project(BIG, differs, new Expr.Or(List.of(is(1, 1), is(1, 2)))),
        """
        Project b_id <> 5 AS value, b_kind IN (1, 2) AS value
          Scan big (b_id, b_kind, b_amount)
        """);
  }

  @Test
  void aConstantBetweenTwoIntegersChangesTheOperator() {
    Expr less =
        new Expr.Compare(
            Comparison.LESS, column(2).as(Type.DOUBLE), new Expr.Literal(2.5, Type.DOUBLE));
    assertRewrites(
        rule,
        filter(BIG, less),
        """
        Filter b_amount <= 2
          Scan big (b_id, b_kind, b_amount)
        """);
  }
}
