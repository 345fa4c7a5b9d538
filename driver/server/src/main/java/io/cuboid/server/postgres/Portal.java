package io.cuboid.server.postgres;

import io.cuboid.database.execution.Result;
import io.cuboid.server.postgres.statement.PgStatement;
import io.cuboid.server.postgres.type.RowFormat;
import io.cuboid.server.postgres.wire.MessageWriter;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.vector.Batch;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a statement, whose rows the client may fetch some at a time. */
final class Portal implements AutoCloseable {
  private final PgPreparedStatement prepared;
  private final List<Expr.Literal> arguments;
  private final List<Integer> formatCodes;
  private final StatementResponder responder;
  private final Cancellation cancellation = new Cancellation();
  private PgStatement.@Nullable Outcome outcome;
  private @Nullable RowFormat format;
  private @Nullable Batch batch;
  private int row;
  private int warnings;
  private boolean finished;

  Portal(
      PgPreparedStatement prepared,
      List<Expr.Literal> arguments,
      List<Integer> formatCodes,
      StatementResponder responder) {
    this.prepared = prepared;
    this.arguments = arguments;
    this.formatCodes = formatCodes;
    this.responder = responder;
  }

  PgStatement statement() {
    return prepared.statement();
  }

  List<Expr.Literal> arguments() {
    return arguments;
  }

  /** Whether it holds a query open. */
  boolean isHalfRead() {
    return outcome != null && !finished;
  }

  /** Describes the rows, if there are any. Only a run can tell their types for certain. */
  boolean describe() {
    if (!(start().result() instanceof Result.Rows rows)) {
      return false;
    }
    format = RowFormat.of(rows.columns(), formatCodes);
    prepared.markDescribed(format, responder.out());
    return true;
  }

  /**
   * Marks it as run, which it may be only once. An {@link InsertBatch} calls this for the runs that
   * it takes.
   */
  void claim() {
    if (finished) {
      throw SqlState.WRONG_STATE.error("This portal has already run");
    }
    finished = true;
  }

  /** Sends at most {@code maxRows} more rows, or with 0 all of them. */
  void execute(int maxRows) throws IOException {
    PgStatement.Outcome started = start();
    long count;
    if (started.result() instanceof Result.Rows rows) {
      count = finished ? 0 : send(rows, maxRows > 0 ? maxRows : Long.MAX_VALUE);
    } else {
      claim();
      count = ((Result.Count) started.result()).rows();
    }
    List<String> all = started.result().warnings();
    responder.warn(all.subList(warnings, all.size()));
    warnings = all.size();
    if (finished) {
      responder.complete(started.verb(), count);
    } else {
      responder.out().begin('s').end();
    }
  }

  private PgStatement.Outcome start() {
    // A write that has committed must be reported so, whatever cancel request came after it.
    if (outcome == null || outcome.result() instanceof Result.Rows) {
      responder.admit(statement(), cancellation);
    }
    if (outcome == null) {
      outcome = statement().run(arguments, cancellation);
    }
    return outcome;
  }

  private long send(Result.Rows rows, long limit) throws IOException {
    RowFormat sent = format(rows);
    MessageWriter out = responder.out();
    long count = 0;
    while (count < limit) {
      if (batch == null || row == batch.size()) {
        batch = rows.next();
        row = 0;
        if (batch == null) {
          finished = true;
          break;
        }
      } else {
        sent.write(batch, row++, out);
        count++;
        if (out.isFull()) {
          out.flush();
        }
      }
    }
    return count;
  }

  private RowFormat format(Result.Rows rows) {
    if (format == null) {
      RowFormat expected = RowFormat.of(prepared.described().orElse(rows.columns()), formatCodes);
      if (!expected.canCarry(rows.columns(), prepared.hasFixedScales())) {
        throw SqlState.NOT_SUPPORTED.error(
            "The statement's columns have changed since they were described; prepare it again");
      }
      format = expected;
    }
    return format;
  }

  @Override
  public void close() {
    finished = true;
    if (outcome != null && outcome.result() instanceof Result.Rows rows) {
      rows.close();
    }
  }
}
