package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.RANDOM;
import static io.cuboid.planner.optimizer.TestPlans.SIMPLIFIER;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.assertKeeps;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.count;
import static io.cuboid.planner.optimizer.TestPlans.equal;
import static io.cuboid.planner.optimizer.TestPlans.f;
import static io.cuboid.planner.optimizer.TestPlans.filter;
import static io.cuboid.planner.optimizer.TestPlans.g;
import static io.cuboid.planner.optimizer.TestPlans.groupBy;
import static io.cuboid.planner.optimizer.TestPlans.is;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.planner.optimizer.TestPlans.project;
import static io.cuboid.spi.plan.Plan.Join.Kind.INNER;
import static io.cuboid.spi.plan.Plan.Join.Kind.LEFT;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.RowPolicyBarrier;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.plan.Plan;
import org.junit.jupiter.api.Test;

class PushDownFiltersTest {
  private final Rule rule = new PushDownFilters(SIMPLIFIER);

  @Test
  void aConditionOnAKeyGoesBelowTheAggregation() {
    assertRewrites(
        rule,
        filter(groupBy(BIG, column(1), count()), is(0, 5), is(1, 7)),
        """
        Filter count = 7
          Aggregate count(*) AS count by b_kind
            Filter b_kind = 5
              Scan big (b_id, b_kind, b_amount)
        """);
  }

  @Test
  void aLimitAndARandomValueStopConditions() {
    assertKeeps(rule, filter(new Plan.Limit(BIG, 0, 10), is(1, 5)));
    assertKeeps(rule, filter(project(BIG, RANDOM), is(0, 5)));
  }

  @Test
  void aConditionOnAJoinKeyReachesBothSides() {
    assertRewrites(
        rule,
        filter(join(INNER, BIG, SMALL), on(1, 3), is(3, 5)),
        """
        Loop join INNER on (b_kind = s_id)
          Filter b_kind = 5
            Scan big (b_id, b_kind, b_amount)
          Filter s_id = 5
            Scan small (s_id, s_kind, s_amount)
        """);
  }

  @Test
  void aConditionThatRejectsNullsMakesAnOuterJoinInner() {
    assertRewrites(
        rule,
        filter(join(LEFT, BIG, SMALL, on(1, 3)), is(4, 5)),
        """
        Loop join INNER on (b_kind = s_id)
          Scan big (b_id, b_kind, b_amount)
          Filter s_kind = 5
            Scan small (s_id, s_kind, s_amount)
        """);
    assertKeeps(
        rule, filter(join(LEFT, BIG, SMALL, on(1, 3)), equal(f(column(4)), Literals.integer(5))));
  }

  @Test
  void soDoesTheEqualityOfAJoinThatDropsUnmatchedRows() {
    Plan outer = join(LEFT, BIG, SMALL, on(1, 3));
    Plan.Join inner = (Plan.Join) rule.apply(join(INNER, outer, SMALL, on(4, 6)));
    assertThat(((Plan.Join) inner.left()).kind()).isEqualTo(INNER);
    assertKeeps(rule, join(INNER, outer, SMALL, on(2, 6)));
    assertKeeps(rule, join(LEFT, outer, SMALL, on(4, 6)));
    assertKeeps(rule, join(Plan.Join.Kind.ANTI, outer, SMALL, on(4, 6)));
  }

  @Test
  void aStrictFunctionRejectsNullsToo() {
    Expr condition = equal(g(column(4), Property.STRICT), Literals.integer(5));
    Plan pushed = rule.apply(filter(join(LEFT, BIG, SMALL, on(1, 3)), condition));
    assertThat(((Plan.Join) pushed).kind()).isEqualTo(INNER);
  }

  @Test
  void aFalseConditionLeavesNothingToRead() {
    assertRewrites(
        rule,
        filter(BIG, Expr.Literal.FALSE),
        """
        Values 0 rows
        """);
  }

  @Test
  void onlyConditionsThatCannotFailPassAFence() {
    Plan view = OptimizationFence.around(filter(BIG, is(1, 5)));
    assertRewrites(
        rule,
        filter(
            view,
            equal(f(column(2)), column(0)),
            equal(g(column(0), Property.NEVER_FAILS), Literals.integer(7))),
        """
        Filter f(b_amount) = b_id
          Filter $fence()
            Filter b_kind = 5 AND g(b_id) = 7
              Scan big (b_id, b_kind, b_amount)
        """);
  }

  @Test
  void aConditionThatCanFailIsGuardedByTheRowPolicy() {
    assertRewrites(
        rule,
        filter(filter(BIG, RowPolicyBarrier.of(is(1, 5))), equal(f(column(2)), column(0))),
        """
        Filter b_kind = 5 AND CASE WHEN b_kind = 5 THEN f(b_amount) = b_id ELSE NULL END
          Scan big (b_id, b_kind, b_amount)
        """);
  }
}
