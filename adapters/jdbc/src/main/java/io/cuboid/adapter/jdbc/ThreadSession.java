package io.cuboid.adapter.jdbc;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.remote.Timeouts;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A session of the user's own driver, which may heed no timeout and no cancel. Its calls are made
 * on a thread of their own, so that the caller can always stop waiting.
 */
final class ThreadSession implements JdbcSession {
  private final Callable<Connection> opener;
  private volatile @Nullable Connection connection;
  private volatile @Nullable FutureTask<?> awaited;
  private volatile boolean aborted;

  ThreadSession(Callable<Connection> opener) {
    this.opener = opener;
  }

  @Override
  public void connect(Duration timeout) throws SQLException {
    await(
        timeout,
        () -> {
          Connection opened = opener.call();
          connection = opened;
          if (aborted) {
            opened.close();
          }
          return opened;
        });
  }

  @Override
  public <T> T run(Duration timeout, Work<T> work) throws SQLException {
    return await(timeout, () -> work.apply(Objects.requireNonNull(connection)));
  }

  @Override
  public void abort() {
    aborted = true;
    FutureTask<?> task = awaited;
    if (task != null) {
      task.cancel(false);
    }
  }

  @Override
  public void abandon(@Nullable Statement running) {
    abort();
    Thread farewell =
        start(
            () -> {
              if (running != null) {
                JdbcStatements.ifSupported(running::cancel);
              }
              Connection open = connection;
              if (open != null) {
                JdbcStatements.ifSupported(open::rollback);
                JdbcStatements.ifSupported(open::close);
              }
            });
    try {
      farewell.join(Timeouts.CLEANUP.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    abandon(null);
  }

  private <T> T await(Duration timeout, Callable<T> call) throws SQLException {
    FutureTask<T> task = new FutureTask<>(call);
    awaited = task;
    if (aborted) {
      task.cancel(false);
    }
    start(task);
    try {
      return task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new SQLTimeoutException("no answer in " + timeout.toSeconds() + " seconds", e);
    } catch (CancellationException e) {
      throw new SQLException("the connection was cut off", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("the wait was interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof CuboidException own) {
        throw own;
      }
      throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
    }
  }

  private Thread start(Runnable work) {
    Thread thread = new Thread(work, "cuboid-jdbc-source");
    thread.setDaemon(true);
    Connection open = connection;
    if (open != null) {
      thread.setContextClassLoader(open.getClass().getClassLoader());
    }
    thread.start();
    return thread;
  }
}
