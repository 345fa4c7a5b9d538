package io.cuboid.jdbc.session;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.jdbc.catalog.MetadataRequest;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A database session as the driver sees it, in this process or on a server. Safe for any number of
 * threads. A duration of zero is no limit.
 */
public interface DriverSession extends AutoCloseable {
  /** Checks a statement without running it. */
  PreparedSql prepare(String sql);

  /** Runs a statement, for at most {@code maxRows} rows, or all if that is 0. */
  Result execute(
      String sql,
      List<Expr.Literal> arguments,
      ExpectedResult expected,
      long maxRows,
      Cancellation cancellation);

  /**
   * Runs a statement once for each list of arguments.
   *
   * @param committed is told the rows that each run changed, once that run has taken effect
   */
  void executeBatch(
      String sql,
      List<List<Expr.Literal>> batch,
      Cancellation cancellation,
      Consumer<Result.Count> committed);

  Result.Rows list(MetadataRequest listing);

  String user();

  /** The version of the Cuboid that runs the session. */
  String version();

  ZoneId timeZone();

  boolean autoCommit();

  void setAutoCommit(boolean autoCommit);

  /** With auto-commit off nothing can have been written, so only {@code SET LOCAL} is undone. */
  void endTransaction();

  default void rollBack() {
    if (autoCommit()) {
      throw SqlState.NO_TRANSACTION.error(
          "Nothing can be rolled back: each statement commits by itself");
    }
    endTransaction();
  }

  boolean readOnly();

  void setReadOnly(boolean readOnly);

  /** Sets or clears a session value if the login is trusted, and tells whether it is. */
  boolean offerSessionValue(String name, @Nullable String value);

  void clearSessionValues();

  /** How long a server may take over one reply before it counts as lost. */
  void setNetworkTimeout(Duration timeout);

  boolean answersWithin(Duration timeout);

  /** Whether it is known that no call can succeed any more. */
  boolean isLost();

  /** Stops the running statements and closes the open results. */
  @Override
  void close();
}
