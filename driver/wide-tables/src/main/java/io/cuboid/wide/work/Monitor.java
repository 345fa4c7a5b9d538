package io.cuboid.wide.work;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.wide.tree.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Publishes a worker's status each second, and raises one alarm for each spell of trouble or lag.
 */
public final class Monitor {
  private final String name;
  private final Path folder;
  private final Options options;
  private final Alarms alarms;
  private final Cancellation cancellation;
  private final Thread thread = Worker.daemon(this::watch);
  private final Set<String> troubles = ConcurrentHashMap.newKeySet();
  private volatile String state = "starting";
  private volatile long asOf;
  private volatile String error = "";
  private volatile long errorAt;

  Monitor(String name, Path folder, Options options, Alarms alarms, Cancellation cancellation) {
    this.name = name;
    this.folder = folder;
    this.options = options;
    this.alarms = alarms;
    this.cancellation = cancellation;
  }

  public Status status() {
    return new Status(state, asOf, error, errorAt, System.currentTimeMillis());
  }

  public void enter(String newState) {
    state = newState;
  }

  public void currentAsOf(long millis) {
    asOf = Math.max(asOf, millis);
  }

  /** Raises an alarm, unless one of its kind has been raised and not resolved. */
  public void trouble(String kind, String message) {
    if (!kind.equals("lag")) {
      errorAt = System.currentTimeMillis();
      error = message;
    }
    if (troubles.add(kind)) {
      alarms.raise(name, kind, message, options.webhook(), cancellation);
    }
  }

  public void resolved(String kind) {
    troubles.remove(kind);
  }

  void start() {
    thread.start();
  }

  /** Call it once the worker is cancelled. */
  void close() throws IOException {
    cancellation.cancel("The wide table '" + name + "' was stopped");
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Status.removeFrom(folder);
  }

  /** A table that was stopped for long gets the allowed lag once more to catch up in. */
  private void watch() {
    long began = System.currentTimeMillis();
    while (!cancellation.isCancelled()) {
      Status now = status();
      try {
        now.writeIn(folder);
      } catch (IOException e) {
        // Only other processes miss it.
      }
      if (now.asOf() != 0 && now.at() - Math.max(now.asOf(), began) > options.maxLag().toMillis()) {
        trouble(
            "lag",
            "It is %d s behind its source, past its max_lag_seconds of %d"
                .formatted((now.at() - now.asOf()) / 1000, options.maxLag().toSeconds()));
      } else {
        resolved("lag");
      }
      try {
        Worker.sleep(Duration.ofSeconds(1), cancellation);
      } catch (CuboidException cancelled) {
        return;
      }
    }
  }
}
