package io.cuboid.server.http;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.jdbc.catalog.Listing;
import io.cuboid.jdbc.link.Description;
import io.cuboid.jdbc.link.Faults;
import io.cuboid.jdbc.link.Link;
import io.cuboid.jdbc.wire.Signature;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement of Avatica's. It takes one request at a time, but may be closed during one. */
final class ClientStatement {
  private final String connectionId;
  private final int id;
  private final Link link;
  private final Executor workers;
  private final AtomicBoolean busy = new AtomicBoolean();
  private @Nullable String preparedSql;
  private long preparedMaxRows;
  private Cancellation cancellation = new Cancellation();
  private @Nullable Frames frames;
  private boolean closed;

  ClientStatement(String connectionId, int id, Link link, Executor workers) {
    this.connectionId = connectionId;
    this.id = id;
    this.link = link;
    this.workers = workers;
  }

  static CuboidException isClosed() {
    return SqlState.WRONG_STATE.error("The connection has no such statement");
  }

  Reply reply(String response) {
    return new Reply(response).with("connectionId", connectionId).with("statementId", id);
  }

  Reply prepare(Request request) {
    return alone(
        () -> {
          String sql = Request.required("sql", request.sql());
          Signature signature = Signature.of(link.describe(sql));
          preparedSql = sql;
          preparedMaxRows = request.maxRows();
          return new Reply("prepare")
              .with(
                  "statement",
                  Map.of("connectionId", connectionId, "id", id, "signature", signature))
              .adding("timeZone", link.timeZone().getId());
        });
  }

  Reply executePrepared(Request request) {
    return alone(() -> run(request, preparedMaxRows, request.maxRowCount()));
  }

  Reply execute(Request request) {
    return alone(() -> run(request, request.maxRows(), request.maxRowsInFirstFrame()));
  }

  Reply executeBatch(Request request) {
    return batch((run, counts) -> link.executeBatch(sql(request), request.batch(), run, counts));
  }

  Reply executeEach(Request request) {
    return batch(
        (run, counts) -> {
          for (String sql : Request.required("sqlCommands", request.sqlCommands())) {
            link.executeBatch(Request.required("sql", sql), List.of(List.of()), run, counts);
          }
        });
  }

  Reply list(Listing listing) {
    return alone(
        () -> {
          begin();
          return firstFrame(link.list(listing), 0);
        });
  }

  Reply fetch(Request request) {
    return alone(
        () -> {
          Frames open = openFrames();
          return new Reply("fetch")
              .with("frame", open.next(request.offset(), request.maxRowsInFirstFrame()))
              .adding("warnings", open.warnings());
        });
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    stop();
  }

  private Reply alone(Supplier<Reply> work) {
    if (!busy.compareAndSet(false, true)) {
      throw SqlState.WRONG_STATE.error("The statement is busy with another request");
    }
    try {
      return work.get();
    } finally {
      busy.set(false);
    }
  }

  /** Cuboid's client sends the text with each run, since it prepares on any spare statement. */
  private String sql(Request request) {
    return Request.required("sql", request.sql() != null ? request.sql() : preparedSql);
  }

  private Reply run(Request request, long maxRows, long frameRows) {
    ExpectedResult expected = Objects.requireNonNullElse(request.expected(), ExpectedResult.EITHER);
    Result result = link.execute(sql(request), request.arguments(), expected, maxRows, begin());
    Reply resultSet =
        result instanceof Result.Count count
            ? reply("resultSet").with("updateCount", count.rows())
            : firstFrame((Result.Rows) result, frameRows);
    return new Reply("executeResults")
        .with("results", List.of(resultSet.fields()))
        .adding(
            "warnings",
            result instanceof Result.Count ? result.warnings() : openFrames().warnings())
        .adding("user", link.user())
        .adding("timeZone", link.timeZone().getId());
  }

  private Reply firstFrame(Result.Rows rows, long frameRows) {
    Frames opened = hold(rows);
    return reply("resultSet")
        .with("ownStatement", true)
        .with("updateCount", -1)
        .with("signature", Signature.of(new Description(true, rows.columns(), List.of())))
        .with("firstFrame", opened.next(0, frameRows))
        .adding("warnings", opened.warnings());
  }

  private Reply batch(BiConsumer<Cancellation, Consumer<Result.Count>> work) {
    return alone(
        () -> {
          List<Long> counts = new ArrayList<>();
          Set<String> warnings = new LinkedHashSet<>();
          try {
            work.accept(
                begin(),
                count -> {
                  counts.add(count.rows());
                  warnings.addAll(count.warnings());
                });
            return reply("executeBatch").with("updateCounts", counts).adding("warnings", warnings);
          } catch (RuntimeException | Error e) {
            return Reply.failure(Faults.explain(e))
                .adding("updateCounts", counts)
                .adding("warnings", warnings);
          }
        });
  }

  /** Ends the run before, and starts the next. */
  private Cancellation begin() {
    stop();
    synchronized (this) {
      if (closed) {
        throw isClosed();
      }
      frames = null;
      cancellation = new Cancellation();
      return cancellation;
    }
  }

  private Frames hold(Result.Rows rows) {
    synchronized (this) {
      if (!closed) {
        frames = new Frames(rows, workers);
        return frames;
      }
    }
    rows.close();
    throw isClosed();
  }

  private synchronized Frames openFrames() {
    if (frames == null) {
      throw SqlState.WRONG_STATE.error("The statement has no result");
    }
    return frames;
  }

  private void stop() {
    Cancellation running;
    Frames open;
    synchronized (this) {
      running = cancellation;
      open = frames;
    }
    running.cancel("The statement was closed");
    if (open != null) {
      open.close();
    }
  }
}
