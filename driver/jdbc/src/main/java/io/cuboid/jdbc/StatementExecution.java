package io.cuboid.jdbc;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement: its way to be cancelled, and its time limit. The limit counts the time
 * that the caller waits, for the start and for each batch, and not the time that it spends reading.
 */
final class StatementExecution {
  private final Cancellation cancellation = new Cancellation();
  private final ScheduledExecutorService timer;
  private final int timeoutSeconds;
  private long waitedNanos;
  private volatile boolean timedOut;

  /** A timeout of 0 means none. */
  StatementExecution(ScheduledExecutorService timer, int timeoutSeconds) {
    this.timer = timer;
    this.timeoutSeconds = timeoutSeconds;
  }

  /** Does one step of the work on the caller's thread, and counts its time against the limit. */
  <T extends @Nullable Object> T await(Function<Cancellation, T> step) throws SQLException {
    long start = System.nanoTime();
    try {
      return SqlExceptions.guard(
          () -> timeoutSeconds == 0 ? step.apply(cancellation) : timed(step));
    } catch (SQLException e) {
      throw timedOut && SqlState.CANCELLED.code().equals(e.getSQLState())
          ? new SQLTimeoutException(e.getMessage(), e.getSQLState(), e.getCause())
          : e;
    } finally {
      waitedNanos += System.nanoTime() - start;
    }
  }

  void cancel() {
    cancellation.cancel("The statement was cancelled");
  }

  boolean isCancelled() {
    return cancellation.isCancelled();
  }

  private <T extends @Nullable Object> T timed(Function<Cancellation, T> step) {
    long left = TimeUnit.SECONDS.toNanos(timeoutSeconds) - waitedNanos;
    Future<?> alarm = timer.schedule(this::timeOut, left, TimeUnit.NANOSECONDS);
    try {
      return step.apply(cancellation);
    } finally {
      alarm.cancel(false);
    }
  }

  private void timeOut() {
    timedOut = true;
    cancellation.cancel("The statement ran past its timeout of " + timeoutSeconds + " s");
  }
}
