package io.cuboid.server.avatica;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.jdbc.catalog.MetadataRequest;
import io.cuboid.jdbc.session.DriverSession;
import io.cuboid.jdbc.session.ErrorTranslator;
import io.cuboid.jdbc.session.PreparedSql;
import io.cuboid.jdbc.session.StatementDescription;
import io.cuboid.jdbc.wire.StatementSignature;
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
  private final DriverSession session;
  private final Executor workers;
  private final AtomicBoolean busy = new AtomicBoolean();
  private @Nullable PreparedSql prepared;
  private long preparedMaxRows;
  private Cancellation cancellation = new Cancellation();
  private @Nullable FrameReader frames;
  private boolean closed;

  ClientStatement(String connectionId, int id, DriverSession session, Executor workers) {
    this.connectionId = connectionId;
    this.id = id;
    this.session = session;
    this.workers = workers;
  }

  static CuboidException isClosed() {
    return SqlState.WRONG_STATE.error("The connection has no such statement");
  }

  AvaticaReply reply(String response) {
    return new AvaticaReply(response).with("connectionId", connectionId).with("statementId", id);
  }

  AvaticaReply prepare(AvaticaRequest request) {
    return alone(
        () -> {
          prepared = session.prepare(AvaticaRequest.required("sql", request.sql()));
          StatementSignature signature = StatementSignature.of(prepared.description());
          preparedMaxRows = request.maxRows();
          return new AvaticaReply("prepare")
              .with(
                  "statement",
                  Map.of("connectionId", connectionId, "id", id, "signature", signature))
              .adding("timeZone", session.timeZone().getId());
        });
  }

  AvaticaReply executePrepared(AvaticaRequest request) {
    return alone(() -> run(request, preparedMaxRows, request.maxRowCount()));
  }

  AvaticaReply execute(AvaticaRequest request) {
    return alone(() -> run(request, request.maxRows(), request.maxRowsInFirstFrame()));
  }

  AvaticaReply executeBatch(AvaticaRequest request) {
    String sql = request.sql();
    return batch(
        (run, counts) -> {
          if (sql != null) {
            session.executeBatch(sql, request.batch(), run, counts);
          } else {
            prepared().executeBatch(request.batch(), run, counts);
          }
        });
  }

  AvaticaReply executeEach(AvaticaRequest request) {
    return batch(
        (run, counts) -> {
          for (String sql : AvaticaRequest.required("sqlCommands", request.sqlCommands())) {
            session.executeBatch(
                AvaticaRequest.required("sql", sql), List.of(List.of()), run, counts);
          }
        });
  }

  AvaticaReply list(MetadataRequest listing) {
    return alone(
        () -> {
          begin();
          return firstFrame(session.list(listing), 0);
        });
  }

  AvaticaReply fetch(AvaticaRequest request) {
    return alone(
        () -> {
          FrameReader open = openFrames();
          return new AvaticaReply("fetch")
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

  private AvaticaReply alone(Supplier<AvaticaReply> work) {
    if (!busy.compareAndSet(false, true)) {
      throw SqlState.WRONG_STATE.error("The statement is busy with another request");
    }
    try {
      return work.get();
    } finally {
      busy.set(false);
    }
  }

  /** For a request without text. Cuboid's client always sends it, on any spare statement. */
  private PreparedSql prepared() {
    return AvaticaRequest.required("sql", prepared);
  }

  private AvaticaReply run(AvaticaRequest request, long maxRows, long frameRows) {
    ExpectedResult expected = Objects.requireNonNullElse(request.expected(), ExpectedResult.EITHER);
    String sql = request.sql();
    Result result =
        sql != null
            ? session.execute(sql, request.arguments(), expected, maxRows, begin())
            : prepared().execute(request.arguments(), expected, maxRows, begin());
    AvaticaReply resultSet =
        result instanceof Result.Count count
            ? reply("resultSet").with("updateCount", count.rows())
            : firstFrame((Result.Rows) result, frameRows);
    return new AvaticaReply("executeResults")
        .with("results", List.of(resultSet.fields()))
        .adding(
            "warnings",
            result instanceof Result.Count ? result.warnings() : openFrames().warnings())
        .adding("user", session.user())
        .adding("timeZone", session.timeZone().getId());
  }

  private AvaticaReply firstFrame(Result.Rows rows, long frameRows) {
    FrameReader opened = hold(rows);
    return reply("resultSet")
        .with("ownStatement", true)
        .with("updateCount", -1)
        .with(
            "signature",
            StatementSignature.of(new StatementDescription(true, rows.columns(), List.of())))
        .with("firstFrame", opened.next(0, frameRows))
        .adding("warnings", opened.warnings());
  }

  private AvaticaReply batch(BiConsumer<Cancellation, Consumer<Result.Count>> work) {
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
            return AvaticaReply.failure(ErrorTranslator.explain(e))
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

  private FrameReader hold(Result.Rows rows) {
    synchronized (this) {
      if (!closed) {
        frames = new FrameReader(rows, workers);
        return frames;
      }
    }
    rows.close();
    throw isClosed();
  }

  private synchronized FrameReader openFrames() {
    if (frames == null) {
      throw SqlState.WRONG_STATE.error("The statement has no result");
    }
    return frames;
  }

  private void stop() {
    Cancellation running;
    FrameReader open;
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
