package io.cuboid.database.planning;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.RollupTables;
import io.cuboid.planner.rollup.RollupCandidate;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Names;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which rollups queries have used since the database was opened, and which they lacked. Safe for
 * any number of threads.
 */
public final class RollupUsage {
  private static final int RECENT_QUERIES = 1_000;

  private final Map<String, Long> uses = new HashMap<>();
  private final Deque<Set<RollupCandidate>> recent = new ArrayDeque<>();

  /** Counts a query that is about to run. */
  public synchronized void record(Plan plan, StatementCatalog catalog) {
    rollupsIn(plan, catalog.definitions())
        .forEach(rollup -> uses.merge(Names.key(rollup), 1L, Long::sum));
    Set<RollupCandidate> missed = catalog.rollups().missed();
    if (!missed.isEmpty()) {
      recent.addFirst(missed);
      if (recent.size() > RECENT_QUERIES) {
        recent.removeLast();
      }
    }
  }

  /** The rollups that a plan reads. */
  public static List<String> rollupsIn(Plan plan, CatalogSnapshot definitions) {
    List<String> internal =
        plan.walk()
            .flatMap(
                node ->
                    node instanceof Plan.Scan scan && scan.table() instanceof StoredTable table
                        ? Stream.of(table.name())
                        : Stream.empty())
            .filter(name -> name.startsWith(Snapshot.INTERNAL))
            .toList();
    return internal.isEmpty()
        ? List.of()
        : definitions.names(ObjectKind.ROLLUP).stream()
            .filter(rollup -> internal.stream().anyMatch(RollupTables.of(rollup)::includes))
            .toList();
  }

  public synchronized void forget(String rollup) {
    uses.remove(Names.key(rollup));
  }

  public synchronized long uses(String rollup) {
    return uses.getOrDefault(Names.key(rollup), 0L);
  }

  /**
   * For each recent query, the latest first, what it read from facts that a rollup could have held.
   */
  public synchronized List<Set<RollupCandidate>> missed() {
    return List.copyOf(recent);
  }
}
