package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.MID;
import static io.cuboid.planner.optimizer.TestPlans.assertKeeps;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;

import io.cuboid.spi.plan.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;

class RemoveEmptyInputsTest {
  private final Rule rule = new RemoveEmptyInputs();
  private final Plan empty = new Plan.Rows(BIG.columns(), List.of());

  @Test
  void theBranchThatIsLeftTakesTheUnionsNames() {
    assertRewrites(
        rule,
        new Plan.UnionAll(List.of(empty, MID, empty)),
        """
        Project m_id AS b_id, m_kind AS b_kind, m_amount AS b_amount
          Scan mid (m_id, m_kind, m_amount)
        """);
  }

  @Test
  void aUnionOfAllOrNothingStays() {
    assertKeeps(rule, new Plan.UnionAll(List.of(BIG, MID)));
    assertKeeps(rule, new Plan.UnionAll(List.of(empty, empty)));
  }
}
