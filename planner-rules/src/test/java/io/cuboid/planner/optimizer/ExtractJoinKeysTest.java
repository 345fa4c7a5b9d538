package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.assertKeeps;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.equal;
import static io.cuboid.planner.optimizer.TestPlans.f;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.spi.plan.Plan.Join.Kind.INNER;
import static io.cuboid.spi.plan.Plan.Join.Kind.LEFT;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExtractJoinKeysTest {
  private final Rule rule = new ExtractJoinKeys();

  @Test
  void onlyEqualitiesBetweenTheSidesBecomeKeys() {
    assertRewrites(
        rule,
        join(LEFT, BIG, SMALL, on(3, 1), on(0, 2), equal(column(0), f(column(4)))),
        """
        Hash join LEFT on b_kind = s_id AND b_id = f(s_kind) AND (b_id = b_amount)
          Scan big (b_id, b_kind, b_amount)
          Scan small (s_id, s_kind, s_amount)
        """);
  }

  @Test
  void aRandomValueIsNoKey() {
    assertKeeps(
        rule,
        join(
            INNER,
            BIG,
            SMALL,
            equal(column(0), new Expr.Call("noisy", List.of(column(3)), Type.INTEGER, false))));
  }
}
