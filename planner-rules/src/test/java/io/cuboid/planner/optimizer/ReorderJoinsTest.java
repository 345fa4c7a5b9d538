package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.MID;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.assertKeeps;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.spi.plan.Plan.Join.Kind.INNER;
import static io.cuboid.spi.plan.Plan.Join.Kind.LEFT;
import static io.cuboid.spi.plan.Plan.Join.Kind.SEMI;

import org.junit.jupiter.api.Test;

class ReorderJoinsTest {
  private final Rule rule = new ReorderJoins(new StatisticsEstimator());

  @Test
  void theSmallestResultComesFirstAndNoCrossProductIsMade() {
    assertRewrites(
        rule,
        join(INNER, join(INNER, SMALL, BIG), MID, on(5, 6), on(7, 0)),
        """
        Project s_id, s_kind, s_amount, b_id, b_kind, b_amount, m_id, m_kind, m_amount
          Loop join INNER on (b_amount = m_id)
            Scan big (b_id, b_kind, b_amount)
            Loop join INNER on (m_kind = s_id)
              Scan mid (m_id, m_kind, m_amount)
              Scan small (s_id, s_kind, s_amount)
        """);
  }

  @Test
  void anOuterJoinIsMirroredToHoldTheSmallerSide() {
    assertRewrites(
        rule,
        join(LEFT, SMALL, BIG, on(0, 4)),
        """
        Project s_id, s_kind, s_amount, b_id, b_kind, b_amount
          Loop join RIGHT on (s_id = b_kind)
            Scan big (b_id, b_kind, b_amount)
            Scan small (s_id, s_kind, s_amount)
        """);
  }

  @Test
  void aSemiJoinKeepsItsSides() {
    assertKeeps(rule, join(SEMI, SMALL, BIG, on(0, 4)));
  }
}
