package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.RANDOM;
import static io.cuboid.planner.optimizer.TestPlans.assertKeeps;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.count;
import static io.cuboid.planner.optimizer.TestPlans.f;
import static io.cuboid.planner.optimizer.TestPlans.groupBy;
import static io.cuboid.planner.optimizer.TestPlans.project;

import org.junit.jupiter.api.Test;

class MergeProjectionsTest {
  private final Rule rule = new MergeProjections();

  @Test
  void aProjectionIsWrittenIntoTheNodeAbove() {
    assertRewrites(
        rule,
        groupBy(project(project(BIG, f(column(1))), f(column(0))), column(0)),
        """
        Aggregate by f(f(b_kind)) AS value
          Scan big (b_id, b_kind, b_amount)
        """);
  }

  @Test
  void nothingIsComputedTwice() {
    assertKeeps(rule, project(project(BIG, f(column(1))), column(0), f(column(0))));
    assertKeeps(rule, groupBy(project(BIG, RANDOM), column(0), count(column(0))));
  }
}
