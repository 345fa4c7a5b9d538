package io.cuboid.database.maintenance;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Store;
import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.TableWriter;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.statement.dml.DmlTarget;
import io.cuboid.database.statement.dml.TableLoader;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.Optional;

/**
 * Rewrites small and wasteful segments: all of them on {@code OPTIMIZE}, and some after a write.
 */
public record Compaction(Command.Optimize command, StatementContext context)
    implements WriteHandler {
  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    StoredTable table =
        context
            .catalog()
            .definitions()
            .tables()
            .storedTable(ObjectReference.stored(command.table(), context.catalog()).require())
            .orElseThrow();
    rewrite(table.partsToOptimize(), transaction, context);
    return new Result.Count(0, List.of());
  }

  /**
   * Merges what a committed change has made due. That change stands whatever happens here, so a
   * failure is only a warning, and another writer's turn leaves the merge to a later one.
   */
  public static List<String> afterWrite(StatementContext context) {
    return AfterCommit.attempt("merging the table's files", () -> mergeDue(context));
  }

  private static List<String> mergeDue(StatementContext context) {
    Store store = context.store();
    Snapshot before = context.catalog().definitions().tables();
    Optional<Transaction> turn =
        due(store.snapshot(), before).isEmpty() ? Optional.empty() : store.beginIfIdle();
    if (turn.isEmpty()) {
      return List.of();
    }
    try (Transaction transaction = turn.get()) {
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
      DmlTarget target = new DmlTarget(part, context);
      Plan rows = TableLoader.inOrder(context.offer(target.scan(target.fields())), part);
      TableWriter writer = transaction.rewrite(part);
      context.forEachBatch(rows, writer::write);
      writer.endSegment();
    }
  }
}
