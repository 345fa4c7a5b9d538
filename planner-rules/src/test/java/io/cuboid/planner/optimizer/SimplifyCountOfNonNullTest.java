package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.assertKeeps;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.count;
import static io.cuboid.planner.optimizer.TestPlans.groupBy;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.spi.plan.Plan.Join.Kind.LEFT;

import org.junit.jupiter.api.Test;

class SimplifyCountOfNonNullTest {
  private final Rule rule = new SimplifyCountOfNonNull(new StatisticsEstimator());

  @Test
  void onlyAValueThatIsNeverNullIsDropped() {
    assertRewrites(
        rule,
        groupBy(BIG, column(1), count(column(0)), count(column(2))),
        """
        Aggregate count(*) AS count, count(b_amount) AS count by b_kind
          Scan big (b_id, b_kind, b_amount)
        """);
  }

  @Test
  void anOuterJoinCanMakeAnyColumnNull() {
    assertKeeps(rule, groupBy(join(LEFT, BIG, SMALL, on(1, 3)), column(1), count(column(3))));
  }
}
