package io.cuboid.planner.rollup;

import io.cuboid.spi.plan.Table;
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

  /** A summary table with its stored rows, and the row count of each grouping set. */
  record StoredSummary(SummaryTable summary, Table table, Map<Integer, Long> rowsBySet) {
    long rows(int set) {
      return rowsBySet.getOrDefault(set, 0L);
    }
  }

  /** The summaries of a cube or table that are fresh enough to answer queries. */
  List<StoredSummary> current(Table target);

  /** A summary's rows, even if stale. Fails, with the reason, if it has never been filled. */
  Table rows(Rollup rollup, SummaryTable summary);

  /** Records an aggregation that a rollup could have answered, had there been one. */
  void recordMiss(RollupCandidate demand);
}
