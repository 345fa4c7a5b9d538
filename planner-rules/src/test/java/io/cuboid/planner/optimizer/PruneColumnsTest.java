package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.count;
import static io.cuboid.planner.optimizer.TestPlans.filter;
import static io.cuboid.planner.optimizer.TestPlans.groupBy;
import static io.cuboid.planner.optimizer.TestPlans.is;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.planner.optimizer.TestPlans.project;
import static io.cuboid.spi.plan.Plan.Join.Kind.INNER;

import org.junit.jupiter.api.Test;

class PruneColumnsTest {
  private final Rule rule = new PruneColumns();

  @Test
  void scansReadOnlyWhatIsUsed() {
    assertRewrites(
        rule,
        project(join(INNER, filter(BIG, is(0, 1)), SMALL, on(1, 3)), column(5)),
        """
        Project s_amount
          Loop join INNER on (b_kind = s_id)
            Project b_kind
              Filter b_id = 1
                Scan big (b_id, b_kind)
            Scan small (s_id, s_amount)
        """);
  }

  @Test
  void anUnreadAggregateGoesButAKeyStays() {
    assertRewrites(
        rule,
        project(groupBy(BIG, column(1), count(column(2)), count()), column(2)),
        """
        Project count
          Aggregate count(*) AS count by b_kind
            Scan big (b_kind)
        """);
  }
}
