package io.cuboid.database.maintenance;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Store;
import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.TableWriter;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.Optional;

/** Rewrites small and wasteful segments: all on {@code OPTIMIZE}, and some after a write. */
public final class Compaction {
  private Compaction() {}

  public static void optimize(String table, StatementContext context) {
    rewrite(
        context.definitions().tables().storedTable(table).orElseThrow().partsToOptimize(),
        context.transaction(),
        context);
  }

  /**
   * Merges what a committed change has made due, in a transaction of its own. The change stays
   * stored whatever happens here, so a failure is only a warning, and if another writer is at work
   * the merge is left to a later write.
   */
  public static List<String> afterWrite(StatementContext context) {
    return AfterCommit.attempt("merging the table's files", () -> mergeDue(context));
  }

  private static List<String> mergeDue(StatementContext context) {
    Store store = context.services().store();
    Snapshot before = context.definitions().tables();
    Optional<Transaction> begun =
        due(store.snapshot(), before).isEmpty() ? Optional.empty() : store.beginIfIdle();
    if (begun.isEmpty()) {
      return List.of();
    }
    try (Transaction transaction = begun.get()) {
      rewrite(due(transaction.base(), before), transaction, context);
      return transaction.commit();
    }
  }

  private static List<StoredTable> due(Snapshot now, Snapshot before) {
    return now.storedTables().stream()
        .filter(table -> before.storedTable(table.name()).filter(table::isSameAs).isEmpty())
        .flatMap(table -> table.partsDueForMerge().stream())
        .toList();
  }

  private static void rewrite(
      List<StoredTable> parts, Transaction transaction, StatementContext context) {
    for (StoredTable part : parts) {
      Plan rows = inTableOrder(context.offer(new Plan.Scan(part, Hints.NONE)), part);
      TableWriter writer = transaction.rewrite(part);
      context.forEachBatch(rows, writer::write);
      writer.endSegment();
    }
  }

  /** Sorts rows whose first columns are a table's by its {@code ORDER BY}, as each segment is. */
  public static Plan inTableOrder(Plan rows, StoredTable table) {
    List<Expr> columns = Expr.columnsOf(rows.types());
    List<SortKey> keys =
        table.orderBy().stream()
            .map(field -> new SortKey(columns.get(field), false, false))
            .toList();
    return keys.isEmpty() ? rows : new Plan.Sort(rows, keys);
  }
}
