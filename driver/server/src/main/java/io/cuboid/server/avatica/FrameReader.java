package io.cuboid.server.avatica;

import io.cuboid.database.execution.Result;
import io.cuboid.jdbc.session.ErrorTranslator;
import io.cuboid.jdbc.wire.Frame;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.vector.Batch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a result into frames, and reads at most one batch ahead of the client. A frame waits as long
 * as it takes for its first row, but only briefly for further rows or for the end.
 */
final class FrameReader {
  private static final int MOST_ROWS = 10_000;
  private static final int MOST_BYTES = 1 << 20;
  private static final int CELL_BYTES = 10;
  private static final Duration MAX_WAIT_FOR_MORE = Duration.ofMillis(50);

  private record Step(@Nullable Batch batch, List<String> warnings) {}

  private final Result.Rows rows;
  private final Executor workers;
  private @Nullable CompletableFuture<Step> coming;
  private @Nullable Batch batch = new Batch(List.of(), 0);
  private List<String> warnings = List.of();
  private int position;
  private long sent;

  FrameReader(Result.Rows rows, Executor workers) {
    this.rows = rows;
    this.workers = workers;
  }

  /** A size below 1 leaves it to the server. */
  Frame next(long offset, long size) {
    if (offset != sent) {
      throw SqlState.WRONG_STATE.error("The result is at row " + sent + ", and not at " + offset);
    }
    try {
      List<List<@Nullable Object>> taken = take(size < 1 ? MOST_ROWS : Math.min(size, MOST_ROWS));
      sent += taken.size();
      return new Frame(offset, batch == null, taken);
    } finally {
      if (batch == null || (coming != null && coming.isCompletedExceptionally())) {
        close();
      }
    }
  }

  /** The result's warnings so far. */
  List<String> warnings() {
    return warnings;
  }

  /** May be called from any thread. */
  void close() {
    rows.close();
  }

  private List<List<@Nullable Object>> take(long most) {
    List<List<@Nullable Object>> taken = new ArrayList<>();
    long bytes = 0;
    long deadline = 0;
    while (batch != null) {
      if (position == batch.size()) {
        if (!advance(taken.isEmpty(), deadline)) {
          break;
        }
      } else if (taken.size() == most || bytes >= MOST_BYTES) {
        break;
      } else {
        deadline = taken.isEmpty() ? System.nanoTime() + MAX_WAIT_FOR_MORE.toNanos() : deadline;
        List<@Nullable Object> row = Frame.row(batch, position++);
        for (Object cell : row) {
          bytes += CELL_BYTES + (cell instanceof String text ? text.length() : 0);
        }
        taken.add(row);
      }
    }
    return taken;
  }

  /** Moves to the next batch, unless the rows at hand should go out first. */
  private boolean advance(boolean mustWait, long deadline) {
    if (coming == null) {
      coming = CompletableFuture.supplyAsync(() -> new Step(rows.next(), rows.warnings()), workers);
    }
    try {
      Step step =
          mustWait ? coming.get() : coming.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      coming = null;
      batch = step.batch();
      warnings = step.warnings();
      position = 0;
      return true;
    } catch (ExecutionException e) {
      if (mustWait) {
        throw ErrorTranslator.explain(Objects.requireNonNull(e.getCause()));
      }
      return false;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error("The server is stopping", e);
    }
  }
}
