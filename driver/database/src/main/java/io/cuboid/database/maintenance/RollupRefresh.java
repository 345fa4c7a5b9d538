package io.cuboid.database.maintenance;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.RollupState;
import io.cuboid.database.catalog.RollupTables;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.StoredRollups;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.rollup.Rollup;
import io.cuboid.planner.rollup.SummaryTable;
import io.cuboid.spi.expr.Expr;
import java.util.Map;
import java.util.TreeMap;

/** Fills a rollup's tables within a statement's transaction, wholly or for a range of its keys. */
public final class RollupRefresh {
  private RollupRefresh() {}

  /** Fills a rollup from all the rows of its facts. */
  public static void build(Rollup rollup, StatementContext context) {
    clear(rollup.name(), context.transaction());
    Map<String, RollupState.Built> facts = new TreeMap<>();
    for (SummaryTable summary : rollup.summaries()) {
      facts.put(summary.fact().name(), new SummaryWriter(rollup.name(), summary, context).build());
    }
    context.transaction().define(new RollupState(facts, "").definition(rollup.name()));
  }

  /** A fact that lacks the range's dimensions, or has no rows to keep, is read whole. */
  public static void refill(Rollup rollup, Expr range, StatementContext context) {
    CatalogSnapshot definitions = context.definitions();
    Map<String, RollupState.Built> facts =
        new TreeMap<>(RollupState.of(rollup.name(), definitions).facts());
    for (SummaryTable summary : rollup.summaries()) {
      Fact fact = summary.fact();
      SummaryWriter writer = new SummaryWriter(rollup.name(), summary, context);
      boolean inPart =
          fact.has(range.references())
              && StoredRollups.table(rollup.name(), summary, definitions.tables()).isPresent();
      facts.compute(
          fact.name(),
          (name, before) ->
              before != null && inPart
                  ? writer.refill(before, fact.rewrite(range))
                  : writer.build());
    }
    context.transaction().define(new RollupState(facts, "").definition(rollup.name()));
  }

  /** Removes all that is stored of a rollup but its definition. */
  public static void clear(String rollup, Transaction transaction) {
    RollupTables.of(rollup).drop(transaction);
    transaction.undefine(RollupState.KIND, rollup);
  }

  /** Whether a fact can change without a write to this database. */
  public static boolean isOutside(Fact fact) {
    return !fact.tables().stream().allMatch(StoredTable.class::isInstance);
  }
}
