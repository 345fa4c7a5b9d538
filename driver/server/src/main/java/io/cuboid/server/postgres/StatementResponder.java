package io.cuboid.server.postgres;

import io.cuboid.server.postgres.statement.DatabaseStatement;
import io.cuboid.server.postgres.statement.PgStatement;
import io.cuboid.server.postgres.statement.SessionState;
import io.cuboid.server.postgres.wire.MessageWriter;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.util.List;

/**
 * Sends the outcome of one connection's statements: their warnings, completion, errors and
 * readiness.
 */
final class StatementResponder {

  private final MessageWriter out;
  private final SessionState state;
  private final QueryCycle cycle;
  private boolean wrote;

  StatementResponder(MessageWriter out, SessionState state, QueryCycle cycle) {
    this.out = out;
    this.state = state;
    this.cycle = cycle;
  }

  MessageWriter out() {
    return out;
  }

  void check(PgStatement statement) {
    if (state.hasFailed() && !statement.recovers()) {
      throw SqlState.FAILED_TRANSACTION.error(
          "The transaction has failed, and takes no statement until ROLLBACK");
    }
  }

  /** Lets a statement start, subject to the client's cancel requests and its time-out. */
  void admit(PgStatement statement, Cancellation cancellation) {
    check(statement);
    cycle.watch(cancellation, state.statementTimeout());
  }

  void warn(List<String> warnings) {
    if (state.wantsWarnings()) {
      warnings.forEach(out::warning);
    }
  }

  void complete(String verb, long rows) {
    wrote |= DatabaseStatement.writes(verb);
    if (verb.isEmpty()) {
      out.begin('I').end();
    } else {
      out.begin('C').text(PgStatement.Outcome.tag(verb, rows)).end();
    }
  }

  /** PostgreSQL would undo the writes that were sent along, so the client is told otherwise. */
  void fail(CuboidException failure) {
    state.fail();
    out.error(
        failure, wrote ? "The writes sent before this statement are committed, and stay." : "");
  }

  void ready() throws IOException {
    wrote = false;
    cycle.end();
    state
        .unreportedChanges()
        .forEach((name, value) -> out.begin('S').text(name.spelling()).text(value).end());
    out.begin('Z').letter(state.hasFailed() ? 'E' : state.inBlock() ? 'T' : 'I').end();
    out.flush();
  }
}
