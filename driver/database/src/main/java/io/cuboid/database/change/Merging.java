package io.cuboid.database.change;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.Store;
import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.TableWriter;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.Result;
import io.cuboid.database.command.AfterCommit;
import io.cuboid.database.command.Context;
import io.cuboid.database.command.Target;
import io.cuboid.database.command.Writing;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.Optional;

/**
 * Rewrites small and wasteful segments: all of them on {@code OPTIMIZE}, and some after a write.
 */
public record Merging(Command.Optimize command, Context context) implements Writing {
  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    StoredTable table =
        context
            .schemas()
            .definitions()
            .tables()
            .storedTable(Target.stored(command.table(), context.schemas()).require())
            .orElseThrow();
    rewrite(table.partsToOptimize(), transaction, context);
    return new Result.Count(0, List.of());
  }

  /**
   * Merges what a committed change has made due. That change stands whatever happens here, so a
   * failure is only a warning, and another writer's turn leaves the merge to a later one.
   */
  public static List<String> afterWrite(Context context) {
    return AfterCommit.attempt("merging the table's files", () -> mergeDue(context));
  }

  private static List<String> mergeDue(Context context) {
    Store store = context.store();
    Snapshot before = context.schemas().definitions().tables();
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

  private static void rewrite(List<StoredTable> parts, Transaction transaction, Context context) {
    for (StoredTable part : parts) {
      Subject subject = new Subject(part, context);
      Plan rows = Loader.inOrder(context.offer(subject.scan(subject.fields())), part);
      TableWriter writer = transaction.rewrite(part);
      context.forEachBatch(rows, writer::write);
      writer.endSegment();
    }
  }
}
