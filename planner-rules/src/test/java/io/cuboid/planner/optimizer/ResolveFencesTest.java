package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.equal;
import static io.cuboid.planner.optimizer.TestPlans.f;
import static io.cuboid.planner.optimizer.TestPlans.filter;
import static io.cuboid.planner.optimizer.TestPlans.is;
import static io.cuboid.planner.optimizer.TestPlans.project;

import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.spi.plan.Plan;
import org.junit.jupiter.api.Test;

class ResolveFencesTest {
  private final Rule rule = new ResolveFences();
  private final Plan view = OptimizationFence.around(filter(BIG, is(1, 5)));

  @Test
  void aFenceUnderAConditionThatCanFailIsClosed() {
    assertRewrites(
        rule,
        filter(view, equal(f(column(2)), column(0))),
        """
        Filter f(b_amount) = b_id
          Limit all
            Filter b_kind = 5
              Scan big (b_id, b_kind, b_amount)
        """);
  }

  @Test
  void anyOtherIsRemoved() {
    assertRewrites(
        rule,
        project(view, f(column(2))),
        """
        Project f(b_amount) AS value
          Filter b_kind = 5
            Scan big (b_id, b_kind, b_amount)
        """);
  }
}
