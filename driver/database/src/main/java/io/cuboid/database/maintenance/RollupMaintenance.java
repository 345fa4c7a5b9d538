package io.cuboid.database.maintenance;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.DependencyGraph;
import io.cuboid.database.catalog.RollupState;
import io.cuboid.database.catalog.RollupTables;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.StoredRollups;
import io.cuboid.planner.rollup.SummaryTable;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.CuboidException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Brings the rollups in line with a statement's changes, in the same commit. It goes by what
 * differs between the states before and after, so that no kind of statement can leave one stale.
 */
public final class RollupMaintenance {
  /**
   * A full disk, a lack of memory and a cancel fail the statement. Any other error only sets the
   * rollup aside.
   */
  private static final Pattern FAILS_THE_STATEMENT = Pattern.compile("(53|57|58).*");

  private final Transaction transaction;
  private final CatalogSnapshot before;
  private final CatalogSnapshot after;
  private final StatementContext context;
  private final List<String> warnings = new ArrayList<>();

  private RollupMaintenance(StatementContext context) {
    transaction = context.transaction();
    before = context.definitions();
    after = before.advance(transaction.preview());
    this.context = context.over(context.catalog().over(after));
  }

  /** Takes the context that the statement ran in, and returns warnings. */
  public static List<String> run(StatementContext context) {
    List<String> rollups = context.definitions().names(ObjectKind.ROLLUP);
    if (rollups.isEmpty()) {
      return List.of();
    }
    RollupMaintenance maintenance = new RollupMaintenance(context);
    rollups.stream().filter(maintenance::isStillDefined).forEach(maintenance::maintain);
    return maintenance.warnings;
  }

  private boolean isStillDefined(String rollup) {
    String kind = ObjectKind.ROLLUP.noun();
    return before.find(kind, rollup).equals(after.find(kind, rollup));
  }

  private void maintain(String name) {
    ObjectDefinition.Rollup definition = after.rollup(name);
    DependencyGraph.Inputs then = before.dependencies().inputs(definition.target());
    DependencyGraph.Inputs now = after.dependencies().inputs(definition.target());
    RollupState state = RollupState.of(name, after);
    boolean redefined = !then.equals(now);
    boolean inUse =
        definition.maxAge().isPresent()
            || !state.failure().isEmpty()
            || state.facts().values().stream().anyMatch(built -> !built.outside());
    if (!redefined && !(inUse && now.tables().stream().anyMatch(this::hasChanged))) {
      return;
    }
    if (redefined) {
      RollupRefresh.clear(name, transaction);
    }
    Map<String, RollupState.Built> facts = new TreeMap<>(redefined ? Map.of() : state.facts());
    List<String> failures = new ArrayList<>();
    attempt(
        name,
        failures,
        () -> {
          for (SummaryTable summary : context.catalog().models().rollup(name).summaries()) {
            String fact = summary.fact().name();
            attempt(
                name,
                failures,
                () -> facts.compute(fact, (unused, built) -> updated(name, summary, built)),
                () -> {
                  facts.remove(fact);
                  RollupTables.of(name).under(fact).drop(transaction);
                });
          }
        },
        () -> {
          facts.clear();
          RollupRefresh.clear(name, transaction);
        });
    transaction.define(
        new RollupState(facts, failures.stream().findFirst().orElse("")).definition(name));
  }

  private void attempt(String rollup, List<String> failures, Runnable work, Runnable setAside) {
    try {
      work.run();
    } catch (CuboidException e) {
      if (FAILS_THE_STATEMENT.matcher(e.state().code()).matches()) {
        throw e;
      }
      setAside.run();
      failures.add(String.valueOf(e.getMessage()));
      warnings.add(
          "The change is stored, but the rollup '%s' is set aside until it can be built again: %s"
              .formatted(rollup, e.getMessage()));
    }
  }

  private RollupState.Built updated(
      String rollup, SummaryTable summary, RollupState.@Nullable Built built) {
    SummaryWriter writer = new SummaryWriter(rollup, summary, context);
    if (built == null || StoredRollups.table(rollup, summary, after.tables()).isEmpty()) {
      return writer.build();
    }
    List<StoredTable> changed =
        summary.fact().tables().stream()
            .filter(StoredTable.class::isInstance)
            .map(StoredTable.class::cast)
            .filter(table -> hasChanged(table.name()))
            .toList();
    if (changed.isEmpty()) {
      return built;
    }
    StoredTable table = changed.get(0);
    return before
        .tables()
        .storedTable(table.name())
        .filter(old -> changed.size() == 1)
        .flatMap(table::appendedSince)
        .flatMap(added -> summary.fact().delta(table, added))
        .map(delta -> writer.append(built, delta))
        .orElseGet(writer::build);
  }

  private boolean hasChanged(String table) {
    StoredTable now = after.tables().storedTable(table).orElseThrow();
    return before.tables().storedTable(table).filter(now::isSameAs).isEmpty();
  }
}
