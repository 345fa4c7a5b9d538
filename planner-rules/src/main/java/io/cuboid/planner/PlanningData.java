package io.cuboid.planner;

import io.cuboid.planner.rollup.RollupCatalog;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.Batch;
import java.util.function.Consumer;

/** What planning needs of the database beyond names: its rollups, and a way to read data. */
public interface PlanningData {
  /** For a planner that only checks queries, or whose catalog has no cubes or policies. */
  PlanningData NONE =
      new PlanningData() {
        @Override
        public RollupCatalog rollups() {
          return RollupCatalog.NONE;
        }

        @Override
        public void run(Plan plan, Consumer<Batch> rows) {
          throw new UnsupportedOperationException("This planner cannot read data");
        }
      };

  RollupCatalog rollups();

  /** Runs an optimized plan whose result the planner needs, such as the days of a fact. */
  void run(Plan plan, Consumer<Batch> rows);
}
