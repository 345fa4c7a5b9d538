package io.cuboid.database.session;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Store;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.maintenance.AfterCommit;
import io.cuboid.database.maintenance.Compaction;
import io.cuboid.database.maintenance.RollupMaintenance;
import io.cuboid.database.security.GrantCascade;
import io.cuboid.database.security.Rights;
import io.cuboid.database.source.ConfiguredSource;
import io.cuboid.database.statement.access.AccessHandler;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction, from the write lock to the commit. It holds one statement, since
 * auto-commit is the only mode that writes. Closing it without a commit stores nothing.
 *
 * <p>A change of rights alone does not wait for a running write. So rights can change under a
 * transaction, and its commit checks them again.
 */
final class SessionTransaction implements AutoCloseable {
  private final Command command;
  private final Function<CatalogSnapshot, StatementContext> admission;
  private final Cancellation cancellation;
  private final Transaction transaction;
  private final CatalogSnapshot known;
  private final List<String> warnings = new ArrayList<>();
  private @Nullable StatementContext context;

  /**
   * Waits for the lock.
   *
   * @param waiting the statement as it was admitted before that
   * @param admission admits the statement on a later snapshot, or refuses it
   */
  SessionTransaction(
      Command command,
      StatementContext waiting,
      Function<CatalogSnapshot, StatementContext> admission) {
    this.command = command;
    this.admission = admission;
    cancellation = waiting.cancellation();
    known = waiting.definitions();
    if (command instanceof AccessChange.CreatePolicy create) {
      // Before the lock, since its subquery may run for long and every commit would wait.
      warnings.addAll(waiting.perform(() -> AccessHandler.validate(create, waiting.catalog())));
    }
    boolean rulesOnly =
        command instanceof AccessChange change ? change.touchesOnlyRules() : changesRights();
    Store store = waiting.services().store();
    transaction = rulesOnly ? store.beginAccessChange(cancellation) : store.begin(cancellation);
  }

  /** The only procedures that run in a transaction are those on access requests. */
  private boolean changesRights() {
    return command instanceof AccessChange || command instanceof Command.Call;
  }

  /**
   * Runs the statement on the snapshot that the lock protects, so that what it reads is what it
   * changes, and brings the rollups in line with it.
   */
  <T> T run(Function<StatementContext, T> statement) {
    Snapshot base = changesRights() ? transaction.catchUp(cancellation) : transaction.base();
    StatementContext user = admission.apply(known.advance(base)).in(transaction);
    context = user;
    T result = user.perform(() -> statement.apply(user));
    if (!(command instanceof Command.Optimize || changesRights())) {
      StatementContext admin = user.over(user.catalog().asAdmin());
      List<String> setAside = admin.perform(() -> RollupMaintenance.run(admin));
      // The reasons quote the data of any table that a rollup reads.
      warnings.addAll(
          setAside.isEmpty() || user.rights().isAdmin()
              ? setAside
              : List.of(
                  "The change is stored, but a rollup is set aside; an admin sees why in system.rollups"));
    }
    return result;
  }

  /** Returns the warnings of the whole transaction. If this throws, nothing was stored. */
  List<String> commit() {
    StatementContext ran = Objects.requireNonNull(context);
    CatalogSnapshot newest = ran.definitions().advance(transaction.catchUp(cancellation));
    Rights rights = ran.rights();
    if (newest != ran.definitions()) {
      rights = admission.apply(newest).rights();
      ran.catalog().security().requireRightsKept(rights);
    }
    GrantCascade.after(command, transaction, newest, rights);
    if (command instanceof Command.Read) {
      // Its rows are read after the commit, when a cancel must not make it seem to have failed.
      cancellation.checkAndSeal();
    } else {
      cancellation.check();
    }
    warnings.addAll(ran.catalog().diagnostics().warnings());
    warnings.addAll(transaction.commit());
    StatementContext admin = ran.over(ran.catalog().asAdmin());
    if (command instanceof Command.Drop || command instanceof Command.Create) {
      warnings.addAll(
          AfterCommit.attempt("releasing dropped wide tables", () -> releaseWideTables(admin)));
    } else if (command instanceof Command.RowChange) {
      warnings.addAll(Compaction.afterWrite(admin));
    }
    return warnings;
  }

  private List<String> releaseWideTables(StatementContext before) {
    return before
        .services()
        .wideTables()
        .get()
        .release(
            before.definitions().tables(),
            source -> ConfiguredSource.adapterOf(before.catalog().source(source)),
            cancellation);
  }

  @Override
  public void close() {
    transaction.close();
  }
}
