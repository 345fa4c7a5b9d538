package io.cuboid.adapter.jdbc;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.remote.Timeouts;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The connection pool of one source. A few connections are kept between queries, with no thread to
 * maintain them.
 */
final class JdbcSessionPool implements AutoCloseable {
  private static final int MAX_IDLE = 4;

  private final String source;
  private final Connector connector;
  private final Timeouts timeouts;
  private final Deque<JdbcSession> idle = new ArrayDeque<>();
  private boolean closed;

  JdbcSessionPool(String source, Connector connector, Timeouts timeouts) {
    this.source = source;
    this.connector = connector;
    this.timeouts = timeouts;
  }

  /** Runs a short metadata query. */
  <T> T lookUp(JdbcSession.Work<T> question) {
    Cancellation cancellation = Cancellation.current();
    JdbcSession session = borrow(cancellation);
    T answer;
    try (Cancellation.Registration unused = cancellation.whenCancelled(session::abort)) {
      answer = session.run(timeouts.lookup(), question);
    } catch (SQLException e) {
      discard(session);
      cancellation.check();
      throw failure(e);
    } catch (RuntimeException e) {
      discard(session);
      throw e;
    }
    release(session);
    return answer;
  }

  /** A session for a query, which the caller must release, discard or abandon. */
  JdbcSession borrow(Cancellation cancellation) {
    for (JdbcSession kept = takeIdle(); kept != null; kept = takeIdle()) {
      if (succeeds(
          kept,
          connection ->
              connection.isValid((int) Timeouts.CLEANUP.toSeconds()) && begin(connection))) {
        return kept;
      }
      discard(kept);
      cancellation.check();
    }
    JdbcSession session = connector.newSession();
    try (Cancellation.Registration unused = cancellation.whenCancelled(session::abort)) {
      session.connect(timeouts.lookup());
      session.run(timeouts.lookup(), this::begin);
      return session;
    } catch (SQLException e) {
      session.abort();
      cancellation.check();
      throw connector.isRefusedLogin(e)
          ? SqlState.LOGIN_REFUSED.error(message("refused the login", e), e)
          : SqlState.SOURCE_UNREACHABLE.error(message("cannot be reached", e), e);
    }
  }

  Duration queryTimeout() {
    return timeouts.query();
  }

  /** Takes back a session that has read its reply to the end. */
  void release(JdbcSession session) {
    if (succeeds(session, JdbcSessionPool::endTransaction)) {
      synchronized (this) {
        if (!closed && idle.size() < MAX_IDLE) {
          idle.push(session);
          return;
        }
      }
    }
    session.close();
  }

  /** Ends a session for which the server does no more work. */
  void discard(JdbcSession session) {
    session.abort();
    session.close();
  }

  static boolean isTimeout(SQLException e) {
    return e.getCause() instanceof SocketTimeoutException
        || e.getCause() instanceof TimeoutException;
  }

  CuboidException failure(SQLException e) {
    return SqlState.SOURCE_FAILED.error(
        isTimeout(e)
            ? "Source '" + source + "' timed out; its option " + Timeouts.OPTION + " sets the wait"
            : message("failed", e),
        e);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    for (JdbcSession kept = takeIdle(); kept != null; kept = takeIdle()) {
      kept.close();
    }
  }

  private synchronized @Nullable JdbcSession takeIdle() {
    return idle.poll();
  }

  private String message(String what, SQLException e) {
    // Some servers send their stack trace along.
    String text = String.valueOf(e.getMessage()).split("\\R\\s+at ", 2)[0];
    return "Source '" + source + "' " + what + ": " + text;
  }

  private static boolean succeeds(JdbcSession session, JdbcSession.Work<Boolean> work) {
    try {
      return session.run(Timeouts.CLEANUP, work);
    } catch (SQLException e) {
      return false;
    }
  }

  private boolean begin(Connection connection) throws SQLException {
    connector.begin(connection);
    return true;
  }

  /** An idle session holds no lock and no snapshot. */
  private static boolean endTransaction(Connection connection) throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
    return true;
  }
}
