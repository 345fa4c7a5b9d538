package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.project;

import io.cuboid.spi.plan.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;

class NameOutputColumnsTest {
  private final Rule rule = new NameOutputColumns(List.of("a", "b", "c"));

  @Test
  void aProjectionUnderALimitTakesTheNames() {
    assertRewrites(
        rule,
        new Plan.Limit(project(BIG, column(2), column(1), column(0)), 0, 5),
        """
        Limit 5
          Project b_amount AS a, b_kind AS b, b_id AS c
            Scan big (b_id, b_kind, b_amount)
        """);
  }

  @Test
  void aScanGetsAProjection() {
    assertRewrites(
        rule,
        BIG,
        """
        Project b_id AS a, b_kind AS b, b_amount AS c
          Scan big (b_id, b_kind, b_amount)
        """);
  }
}
