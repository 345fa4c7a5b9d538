package io.cuboid.database.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.execution.Result;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** That plans are kept at all, which no answer shows. */
class PlanReuseTest {
  @Test
  void aRepeatedQueryRunsTheSamePlanUntilACommit() {
    try (Session session = Session.open(null, Settings.of(Map.of(), Map.of()))) {
      run(session, "CREATE TABLE t AS SELECT 1 AS n");
      List<Plan> scans = new ArrayList<>();
      session.setWatcher(
          (plan, splits) -> {
            scans.add(plan.firstScan());
            return splits;
          });

      run(session, "SELECT n FROM t");
      run(session, "SELECT n FROM t");
      run(session, "CREATE VIEW v AS SELECT 2");
      run(session, "SELECT n FROM t");

      assertThat(scans.get(1)).isSameAs(scans.get(0));
      assertThat(scans.get(2)).isNotSameAs(scans.get(0));
    }
  }

  private static void run(Session session, String sql) {
    if (session.execute(sql, 0, new Cancellation()) instanceof Result.Rows rows) {
      try (rows) {
        assertThat(rows.next().size()).isOne();
      }
    }
  }
}
