package io.cuboid.wide.work;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.wide.tree.WideTableOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Publishes a worker's status each second, and raises one alarm for each period of errors or lag.
 */
public final class StatusMonitor {
  private final String name;
  private final Path folder;
  private final WideTableOptions options;
  private final AlarmLog alarms;
  private final Cancellation cancellation;
  private final Thread thread = WideTableWorker.daemon(this::watch);
  private final Set<String> troubles = ConcurrentHashMap.newKeySet();
  private volatile String state = "starting";
  private volatile long asOf;
  private volatile String error = "";
  private volatile long errorAt;

  StatusMonitor(
      String name,
      Path folder,
      WideTableOptions options,
      AlarmLog alarms,
      Cancellation cancellation) {
    this.name = name;
    this.folder = folder;
    this.options = options;
    this.alarms = alarms;
    this.cancellation = cancellation;
  }

  public WorkerStatus status() {
    return new WorkerStatus(state, asOf, error, errorAt, System.currentTimeMillis());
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
    WorkerStatus.removeFrom(folder);
  }

  /** A table that was stopped for long gets the allowed lag once more to catch up in. */
  private void watch() {
    long began = System.currentTimeMillis();
    while (!cancellation.isCancelled()) {
      WorkerStatus now = status();
      try {
        now.writeIn(folder);
      } catch (IOException e) {
        // Only other processes read the file, and the next round writes it again.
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
        WideTableWorker.sleep(Duration.ofSeconds(1), cancellation);
      } catch (CuboidException cancelled) {
        return;
      }
    }
  }
}
