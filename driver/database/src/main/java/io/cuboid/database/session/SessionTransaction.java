package io.cuboid.database.session;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.maintenance.AfterCommit;
import io.cuboid.database.maintenance.Compaction;
import io.cuboid.database.maintenance.RollupMaintenance;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.GrantCascade;
import io.cuboid.database.source.ConfiguredSource;
import io.cuboid.database.statement.access.AccessHandler;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A write from its lock to its commit, with all that must change together with it. */
public final class SessionTransaction {
  private SessionTransaction() {}

  /**
   * Runs a statement once for each list of arguments. If this throws, nothing was stored.
   *
   * @param contexts binds it again under the write lock, so that what it reads is what it changes
   */
  public static List<Result.Count> run(
      Command.Write command,
      List<List<Expr.Literal>> runs,
      StatementContext waiting,
      Function<CatalogSnapshot, StatementContext> contexts) {
    Cancellation cancellation = waiting.options().cancellation();
    StatementContext context;
    StatementContext own;
    List<Result.Count> counts;
    List<String> warnings = new ArrayList<>();
    if (command instanceof AccessChange.CreatePolicy create) {
      // Before the lock, since its subquery may run for long and every commit would wait.
      warnings.addAll(waiting.perform(() -> AccessHandler.tryOut(create, waiting.catalog())));
    }
    try (Transaction transaction =
        command instanceof AccessChange change && change.touchesOnlyRules()
            ? waiting.store().beginAccessChange(cancellation)
            : waiting.store().begin(cancellation)) {
      Snapshot base =
          command instanceof AccessChange ? transaction.catchUp(cancellation) : transaction.base();
      context = contexts.apply(new CatalogSnapshot(base));
      own = context.over(context.catalog().asAdmin());
      counts =
          new ArrayList<>(
              context.perform(() -> WriteHandler.of(command, context).applyAll(transaction, runs)));
      if (!(command instanceof Command.Optimize || command instanceof AccessChange)) {
        List<String> setAside = own.perform(() -> RollupMaintenance.run(transaction, own));
        // The reasons quote the data of any table that a rollup reads.
        warnings.addAll(
            setAside.isEmpty() || context.catalog().security().rights().isAdmin()
                ? setAside
                : List.of(
                    "The change is stored, but a rollup is set aside; an admin sees why in system.rollups"));
      }
      // Rights may have changed meanwhile, so the statement is admitted again under the newest.
      Snapshot newest = transaction.catchUp(cancellation);
      StatementCatalog admitted = context.catalog();
      if (newest != base) {
        admitted = contexts.apply(new CatalogSnapshot(newest)).catalog();
        context.catalog().security().requireRightsKept(admitted.security().rights());
      }
      GrantCascade.after(command, transaction, admitted);
      cancellation.check();
      warnings.addAll(context.catalog().warnings());
      warnings.addAll(transaction.commit());
    }
    if (command instanceof Command.Drop || command instanceof Command.Create) {
      warnings.addAll(
          AfterCommit.attempt(
              "releasing dropped wide tables", () -> release(own.catalog(), cancellation)));
    }
    if (command instanceof Command.RowChange) {
      warnings.addAll(Compaction.afterWrite(own));
    }
    // Only the first is copied, since a long batch could fill the heap after its rows are stored.
    counts.set(0, counts.get(0).warning(warnings));
    return counts;
  }

  private static List<String> release(StatementCatalog before, Cancellation cancellation) {
    return before
        .wideTables()
        .release(
            before.definitions().tables(),
            source -> ConfiguredSource.adapterOf(before.source(new Name(source, 0, 0))),
            cancellation);
  }
}
