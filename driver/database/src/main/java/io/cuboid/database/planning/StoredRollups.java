package io.cuboid.database.planning;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.RollupState;
import io.cuboid.database.catalog.RollupTables;
import io.cuboid.planner.rollup.Rollup;
import io.cuboid.planner.rollup.RollupCandidate;
import io.cuboid.planner.rollup.RollupCatalog;
import io.cuboid.planner.rollup.SummaryTable;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Table;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rollups as one statement sees them. */
public final class StoredRollups implements RollupCatalog {
  private final StatementCatalog catalog;
  private final CatalogSnapshot definitions;
  private final boolean automatic;
  private final Map<String, List<StoredSummary>> current = new HashMap<>();
  private final Set<RollupCandidate> missed = new LinkedHashSet<>();

  /** With {@code automatic} they also answer queries that do not name them. */
  StoredRollups(StatementCatalog catalog, boolean automatic) {
    this.catalog = catalog;
    this.automatic = automatic;
    definitions = catalog.definitions();
  }

  @Override
  public List<StoredSummary> current(Table target) {
    // A statement that changes a table also reads parts of it, under the same name.
    boolean isPart =
        target instanceof StoredTable table
            && !definitions.tables().table(table.name()).equals(Optional.of(target));
    if (!automatic || isPart) {
      return List.of();
    }
    return current.computeIfAbsent(
        target.qualifiedName(),
        name ->
            definitions.dependencies().rollupsOn(name).stream()
                .flatMap(rollup -> currentOf(rollup).stream())
                .toList());
  }

  private List<StoredSummary> currentOf(String name) {
    Optional<Duration> maxAge = definitions.rollup(name).maxAge();
    Clock clock = catalog.planner().options().clock();
    Map<String, RollupState.Built> facts = new HashMap<>(RollupState.of(name, definitions).facts());
    facts.values().removeIf(built -> built.outside() && !built.isCurrent(maxAge, clock.instant()));
    List<StoredSummary> contents = new ArrayList<>();
    for (SummaryTable summary : facts.isEmpty() ? List.<SummaryTable>of() : summaries(name)) {
      RollupState.Built built = facts.get(summary.fact().name());
      if (built != null) {
        table(name, summary, definitions.tables())
            .ifPresent(table -> contents.add(new StoredSummary(summary, table, built.rowsBySet())));
      }
    }
    return contents;
  }

  /** None if the rollup no longer binds, which must not fail a query that can do without it. */
  private List<SummaryTable> summaries(String rollup) {
    try {
      return ((Rollup) catalog.asAdmin().models().findForQuery(rollup).orElseThrow()).summaries();
    } catch (CuboidException e) {
      Cancellation.current().check();
      return List.of();
    }
  }

  @Override
  public Table rows(Rollup rollup, SummaryTable summary) {
    return table(rollup.name(), summary, definitions.tables())
        .orElseThrow(
            () -> {
              String failure = RollupState.of(rollup.name(), definitions).failure();
              return SqlState.WRONG_STATE.error(
                  "The rollup '%1$s' has no rows to give; REFRESH ROLLUP %1$s builds it again. %2$s"
                      .formatted(
                          rollup.name(),
                          failure.isEmpty() ? "The types of its columns have changed" : failure));
            });
  }

  /** A summary's stored rows, unless there are none or their types are out of date. */
  public static Optional<StoredTable> table(
      String rollup, SummaryTable summary, Snapshot snapshot) {
    return snapshot
        .storedTable(RollupTables.of(rollup).under(summary.fact().name()).prefix())
        .filter(table -> table.columns().equals(summary.columns()));
  }

  @Override
  public void recordMiss(RollupCandidate candidate) {
    missed.add(candidate);
  }

  Set<RollupCandidate> missed() {
    return Set.copyOf(missed);
  }
}
