package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.MID;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.assertKeeps;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.equal;
import static io.cuboid.planner.optimizer.TestPlans.f;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.spi.plan.Plan.Join.Kind.INNER;
import static io.cuboid.spi.plan.Plan.Join.Kind.SEMI;

import io.cuboid.spi.plan.Plan;
import org.junit.jupiter.api.Test;

class PushDownSemiJoinsTest {
  private final Rule rule = new PushDownSemiJoins(new StatisticsEstimator());
  private final Plan inner = join(INNER, BIG, MID, on(2, 3));

  @Test
  void itGoesToTheSideThatHasTheKey() {
    assertRewrites(
        rule,
        join(SEMI, inner, SMALL, on(3, 6)),
        """
        Loop join INNER on (b_amount = m_id)
          Scan big (b_id, b_kind, b_amount)
          Loop join SEMI on (m_id = s_id)
            Scan mid (m_id, m_kind, m_amount)
            Scan small (s_id, s_kind, s_amount)
        """);
  }

  @Test
  void oneThatKeepsMostRowsStaysAbove() {
    assertKeeps(rule, join(SEMI, inner, SMALL, on(4, 6)));
  }

  @Test
  void keysOfBothSidesAndKeysThatCanFailKeepItAbove() {
    assertKeeps(rule, join(SEMI, inner, SMALL, on(0, 6), on(3, 7)));
    assertKeeps(rule, join(SEMI, inner, SMALL, equal(f(column(3)), column(6))));
  }
}
