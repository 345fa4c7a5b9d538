package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.assertKeeps;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.spi.plan.Plan.Join.Kind.ANTI;
import static io.cuboid.spi.plan.Plan.Join.Kind.LEFT;
import static io.cuboid.spi.plan.Plan.Join.Kind.SEMI;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.plan.Plan;
import org.junit.jupiter.api.Test;

class ChooseSemiJoinOrderTest {
  private final Rule rule = new ChooseSemiJoinOrder(new StatisticsEstimator());

  @Test
  void aMuchSmallerLeftSideIsReadFirst() {
    assertThat(((Plan.Join) rule.apply(join(ANTI, SMALL, BIG, on(0, 4)))).leftFirst()).isTrue();
  }

  @Test
  void otherJoinsReadTheRightSideFirst() {
    assertKeeps(rule, join(SEMI, BIG, SMALL, on(1, 3)));
    assertKeeps(rule, join(LEFT, SMALL, BIG, on(0, 4)));
  }
}
