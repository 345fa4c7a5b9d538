package io.cuboid.spi.error;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The request to stop one statement. Work checks it between batches, and whatever blocks registers
 * a way to be woken. Threads are never interrupted, since that would close shared file channels.
 */
public final class Cancellation {
  private static final ThreadLocal<Cancellation> CURRENT = new ThreadLocal<>();

  private final List<Runnable> wakers = new ArrayList<>();
  private volatile @Nullable String reason;
  private boolean sealed;

  /** Ends a {@link #whenCancelled} registration. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  /**
   * The cancellation of the statement which this thread is planning, or else one that is never
   * cancelled. It is for a source whose look-up of a table can take long; reading has its {@code
   * ScanContext}.
   */
  public static Cancellation current() {
    return Objects.requireNonNullElseGet(CURRENT.get(), Cancellation::new);
  }

  /** Does some work on this thread with this as the {@link #current} one. */
  public <T> T during(Supplier<T> work) {
    Cancellation outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return work.get();
    } finally {
      if (outer == null) {
        CURRENT.remove();
      } else {
        CURRENT.set(outer);
      }
    }
  }

  /** Asks the work to stop, from any thread. The first reason given becomes the error message. */
  public void cancel(String message) {
    List<Runnable> due;
    synchronized (this) {
      if (reason != null || sealed) {
        return;
      }
      reason = message;
      due = List.copyOf(wakers);
    }
    due.forEach(Runnable::run);
  }

  public boolean isCancelled() {
    return reason != null;
  }

  /** Throws the 57014 error if the work should stop. */
  public void check() {
    String message = reason;
    if (message != null) {
      throw SqlState.CANCELLED.error(message);
    }
  }

  /** The last check before a commit whose rows are yet to be read. Later cancels are ignored. */
  public synchronized void checkAndSeal() {
    check();
    sealed = true;
  }

  /** Runs {@code waker}, which must not throw, on cancellation: at once if that has happened. */
  public Registration whenCancelled(Runnable waker) {
    boolean late;
    synchronized (this) {
      late = reason != null;
      wakers.add(waker);
    }
    if (late) {
      waker.run();
    }
    return () -> {
      synchronized (this) {
        wakers.remove(waker);
      }
    };
  }
}
