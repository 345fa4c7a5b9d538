package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.MID;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.filter;
import static io.cuboid.planner.optimizer.TestPlans.groupBy;
import static io.cuboid.planner.optimizer.TestPlans.is;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.planner.optimizer.TestPlans.project;
import static io.cuboid.spi.plan.Plan.Join.Kind.INNER;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.plan.Plan;
import org.junit.jupiter.api.Test;

class StatisticsEstimatorTest {
  private final Statistics statistics = new StatisticsEstimator();

  @Test
  void anEqualityKeepsOneOfTheDistinctValues() {
    assertThat(statistics.rows(filter(BIG, is(1, 5)))).isEqualTo(10_000);
    assertThat(statistics.rows(filter(BIG, is(2, 5)))).isEqualTo(100_000);
    assertThat(statistics.rows(filter(SMALL, is(0, 5), is(1, 5)))).isEqualTo(1);
  }

  @Test
  void groupsAreNoMoreThanTheKeysValuesOrTheRows() {
    assertThat(statistics.rows(groupBy(BIG, column(1)))).isEqualTo(100);
    assertThat(statistics.rows(groupBy(filter(BIG, is(1, 5)), column(0)))).isEqualTo(10_000);
  }

  @Test
  void distinctValuesAreTracedToTheirTable() {
    Plan plan = project(join(INNER, BIG, MID, on(2, 3)), column(4), column(2));
    assertThat(statistics.distinctValues(plan, column(0)))
        .isEqualTo(new Statistics.DistinctValues(100, true, 10_000));
    assertThat(statistics.distinctValues(plan, column(1)).known()).isFalse();
  }
}
