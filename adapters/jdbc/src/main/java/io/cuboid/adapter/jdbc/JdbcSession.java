package io.cuboid.adapter.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One read-only connection, which any thread can cut off. One thread at a time works with it. */
interface JdbcSession {
  /** Calls to the driver. */
  interface Work<T> {
    T apply(Connection connection) throws SQLException;
  }

  void connect(Duration timeout) throws SQLException;

  /** Fails if the server stays silent for longer than the timeout, or if the session is aborted. */
  <T> T run(Duration timeout, Work<T> work) throws SQLException;

  /** Wakes a blocked caller, from any thread, and leaves the rest of the reply unread. */
  void abort();

  /** Aborts the session and, if the server can be reached quickly, has it stop the statement. */
  void abandon(@Nullable Statement running);

  /** Ends an idle session. */
  void close();
}
