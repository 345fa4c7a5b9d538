package io.cuboid.server.postgres;

import io.cuboid.database.session.Session;
import io.cuboid.server.net.SocketListener;
import io.cuboid.server.postgres.catalog.ConnectionInfo;
import io.cuboid.server.postgres.statement.SessionState;
import io.cuboid.server.postgres.wire.Deadline;
import io.cuboid.server.postgres.wire.FrontendMessage;
import io.cuboid.server.postgres.wire.MessageReader;
import io.cuboid.server.postgres.wire.MessageWriter;
import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One client that has logged in. Its own thread answers it, and any other may stop it. */
final class Backend implements ConnectionInfo.Peer {
  /** How long a connection that is ending may spend on sending the reason. */
  static final Duration GOODBYE_TIMEOUT = Duration.ofSeconds(1);

  private final Key key;
  private final Socket socket;
  private final Session session;
  private final SessionState state;
  private final PostgresLimits limits;
  private final MessageReader reader;
  private final MessageWriter out;
  private final QueryCycle cycle = new QueryCycle();
  private final Deadline unread = new Deadline();
  private final Deadline goodbye = new Deadline();
  private final AtomicReference<@Nullable CuboidException> ending = new AtomicReference<>();

  /** What a cancel request must know. */
  record Key(int processId, int secret) {}

  Backend(Key key, Socket socket, StartupHandler.Authenticated client, PostgresLimits limits) {
    this.key = key;
    this.socket = socket;
    this.limits = limits;
    session = client.session();
    out = client.out();
    reader = new MessageReader(client.in(), limits);
    state = new SessionState(session, client.settings());
  }

  Key key() {
    return key;
  }

  @Override
  public int processId() {
    return key.processId();
  }

  @Override
  public String user() {
    return session.user();
  }

  @Override
  public SessionState state() {
    return state;
  }

  @Override
  public boolean isBusy() {
    return cycle.isBusy();
  }

  /** Answers messages until the client leaves, or throws the reason for which it must. */
  void serve() throws IOException {
    StatementResponder responder = new StatementResponder(out, state, cycle);
    QueryProtocol queries = new QueryProtocol(session, state, responder);
    SocketListener.daemon("cuboid-postgres-reader", this::listen).start();
    try {
      out.begin('K').int32(key.processId()).int32(key.secret()).end();
      responder.ready();
      for (Optional<FrontendMessage> next = reader.take(); next.isPresent(); next = reader.take()) {
        unread.clear();
        cycle.begin();
        queries.answer(next.get(), () -> ending.get() != null);
        if (queries.holdsResult()) {
          unread.set(limits.unread());
        }
      }
    } catch (CuboidException e) {
      end(e);
    } finally {
      reader.close();
    }
    throw Objects.requireNonNullElseGet(ending.get(), Backend::left);
  }

  private void listen() {
    try {
      reader.fill();
    } catch (CuboidException e) {
      end(e);
    } catch (IOException e) {
      // Ended below, like a client that said goodbye.
    } finally {
      end(left());
      // This also stops what no cancel request reaches, such as the check of a statement.
      session.close();
    }
  }

  private static CuboidException left() {
    return SqlState.CONNECTION_CLOSED.error("The client has left");
  }

  @Override
  public void cancel() {
    cycle.cancel("The statement was cancelled");
  }

  @Override
  public void terminate() {
    end(SqlState.SHUT_DOWN.error("The connection was ended by pg_terminate_backend"));
  }

  /** Stops the running statement, and closes the connection. The first reason given is sent. */
  void end(CuboidException reason) {
    if (ending.compareAndSet(null, reason)) {
      goodbye.set(GOODBYE_TIMEOUT);
      reader.close();
      cycle.begin();
      cycle.cancel(reason.getMessage());
    }
  }

  /** Enforces the limits of time. */
  void enforceTimeouts() {
    cycle.cancelIfOverdue();
    if (reader.isStalled()) {
      end(overdue("A message took over %d s to arrive", limits.message()));
    } else if (unread.hasPassed() || out.isStalled()) {
      end(overdue("A result was left unread for %d s", limits.unread()));
    }
    if (goodbye.hasPassed()) {
      SocketListener.hangUp(socket);
    }
  }

  private static CuboidException overdue(String what, Duration limit) {
    return SqlState.LIMIT_EXCEEDED.error(what.formatted(limit.toSeconds()));
  }
}
