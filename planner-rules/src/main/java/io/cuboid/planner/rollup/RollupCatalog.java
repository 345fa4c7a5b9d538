package io.cuboid.planner.rollup;

import io.cuboid.spi.source.Table;
import java.util.List;
import java.util.Map;

/** The rollups of a database, as the planner sees them. */
public interface RollupCatalog {
  RollupCatalog NONE =
      new RollupCatalog() {
        @Override
        public List<StoredSummary> current(Table target) {
          return List.of();
        }

        @Override
        public Table rows(Rollup rollup, SummaryTable summary) {
          throw new IllegalArgumentException("There are no rollups");
        }

        @Override
        public void recordMiss(RollupCandidate demand) {}
      };

  /** A summary with its stored rows, and how many of those each of its sets has. */
  record StoredSummary(SummaryTable summary, Table table, Map<Integer, Long> rowsBySet) {
    long rows(int set) {
      return rowsBySet.getOrDefault(set, 0L);
    }
  }

  /** Whatever may answer a query on a cube or a table. */
  List<StoredSummary> current(Table target);

  /** A summary's rows, however old. Fails, with the reason, if it has none. */
  Table rows(Rollup rollup, SummaryTable summary);

  /** Hears of an aggregation that a rollup could have answered. */
  void recordMiss(RollupCandidate demand);
}
