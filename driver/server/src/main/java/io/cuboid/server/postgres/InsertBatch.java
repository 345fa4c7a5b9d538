package io.cuboid.server.postgres;

import io.cuboid.database.execution.Result;
import io.cuboid.server.postgres.statement.DatabaseStatement;
import io.cuboid.server.postgres.wire.MessageWriter;
import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one INSERT that a client sends without waiting for an answer. They commit together or
 * not at all, as its driver takes for granted, so their answers are held back until then.
 */
final class InsertBatch {
  private final StatementResponder responder;
  private final List<List<Expr.Literal>> runs = new ArrayList<>();

  /** For each run, the answers that come before its own. */
  private final Deque<byte[]> answers = new ArrayDeque<>();

  private @Nullable DatabaseStatement insert;
  private long bytes;

  InsertBatch(StatementResponder responder) {
    this.responder = responder;
  }

  /** The statement that waits, if it has this text. */
  Optional<DatabaseStatement> waiting(String text) {
    return Optional.ofNullable(insert).filter(sql -> sql.text().equals(text));
  }

  boolean isEmpty() {
    return insert == null;
  }

  /** Counts a message's bytes against the memory that waiting runs may take. */
  void count(int messageBytes) {
    bytes = isEmpty() ? 0 : bytes + messageBytes + Long.BYTES;
    if (bytes > PostgresLimits.KEPT_BYTES / 4) {
      commit();
    }
  }

  /**
   * Adds the run to the batch if it can wait, and otherwise commits the batch. Returns whether it
   * was added.
   */
  boolean offer(Portal portal) {
    if (portal.statement() != insert) {
      commit();
      if (portal.arguments().isEmpty()
          || !(portal.statement() instanceof DatabaseStatement sql && sql.insertsValues())) {
        return false;
      }
      insert = sql;
    }
    portal.claim();
    runs.add(portal.arguments());
    answers.add(responder.out().recall());
    return true;
  }

  void commit() {
    if (insert == null) {
      return;
    }
    MessageWriter out = responder.out();
    byte[] later = out.recall();
    Cancellation cancellation = new Cancellation();
    responder.admit(insert, cancellation);
    if (runs.size() == 1) {
      Result.Count count = (Result.Count) insert.run(runs.get(0), cancellation).result();
      out.bytes(answers.remove());
      responder.warn(count.warnings());
      responder.complete("INSERT", count.rows());
    } else {
      insert
          .prepared()
          .executeBatch(
              runs,
              cancellation,
              count -> {
                out.bytes(answers.remove());
                responder.warn(count.warnings());
                responder.complete("INSERT", count.rows());
              });
    }
    out.bytes(later);
    abandon();
  }

  /** After an error, forgets the runs that still wait and the responses that were held back. */
  void abandon() {
    if (!answers.isEmpty()) {
      if (answers.size() == runs.size()) {
        responder.out().recall();
      }
      responder.out().bytes(answers.element());
    }
    answers.clear();
    runs.clear();
    insert = null;
  }
}
