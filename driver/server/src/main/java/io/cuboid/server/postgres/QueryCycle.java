package io.cuboid.server.postgres;

import io.cuboid.server.postgres.wire.Deadline;
import io.cuboid.spi.error.Cancellation;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a connection is doing between a client's first message and the server's next ReadyForQuery.
 * Any thread may cancel it.
 */
final class QueryCycle {
  private final Deadline timeout = new Deadline();
  private boolean busy;
  private @Nullable Cancellation running;
  private @Nullable String stopped;

  synchronized void begin() {
    busy = true;
  }

  synchronized boolean isBusy() {
    return busy;
  }

  /**
   * Registers the statement that starts. A cancel request that came just before it stops it too.
   */
  void watch(Cancellation cancellation, Duration limit) {
    String reason;
    synchronized (this) {
      if (running != cancellation && !limit.isZero()) {
        timeout.set(limit);
      } else if (limit.isZero()) {
        timeout.clear();
      }
      running = cancellation;
      reason = stopped;
    }
    if (reason != null) {
      cancellation.cancel(reason);
    }
    cancellation.check();
  }

  /** Does nothing to an idle connection, since the statement that was meant has ended. */
  void cancel(String reason) {
    Cancellation victim;
    synchronized (this) {
      stopped = busy ? reason : null;
      victim = running;
    }
    if (victim != null) {
      victim.cancel(reason);
    }
  }

  void cancelIfOverdue() {
    Cancellation victim;
    synchronized (this) {
      victim = timeout.hasPassed() ? running : null;
    }
    if (victim != null) {
      victim.cancel("The statement ran for longer than statement_timeout");
    }
  }

  synchronized void end() {
    timeout.clear();
    busy = false;
    running = null;
    stopped = null;
  }
}
