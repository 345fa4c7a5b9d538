package io.cuboid.server.postgres;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Session;
import io.cuboid.server.net.ProtocolServer;
import io.cuboid.server.net.SocketListener;
import io.cuboid.server.postgres.catalog.ConnectionInfo;
import io.cuboid.server.postgres.catalog.Oids;
import io.cuboid.server.postgres.catalog.PgCatalog;
import io.cuboid.server.postgres.wire.Deadline;
import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/** Serves a database to PostgreSQL's clients. */
public final class PostgresProtocolServer implements ProtocolServer {
  private static final long INSPECTION_MILLIS = 50;

  private final Host host;
  private final Optional<SSLContext> tls;
  private final PostgresLimits limits;
  private final SocketListener listener;
  private final Oids oids = new Oids();
  private final SecureRandom secrets = new SecureRandom();

  /** Each socket's deadline, while it logs in and while it is told why it ends. */
  private final Map<Socket, Deadline> deadlines = new ConcurrentHashMap<>();

  private final Map<Integer, Backend> backends = new ConcurrentHashMap<>();
  private final ScheduledExecutorService watchdog =
      Executors.newSingleThreadScheduledExecutor(
          work -> SocketListener.daemon("cuboid-postgres-limits", work));
  private int lastProcessId;
  private boolean closed;

  private PostgresProtocolServer(
      Host host, InetSocketAddress address, Optional<SSLContext> tls, PostgresLimits limits)
      throws IOException {
    this.host = host;
    this.tls = tls;
    this.limits = limits;
    // A full server still takes the sockets of cancel requests, and tells others that it is full.
    listener =
        new SocketListener("cuboid-postgres", address, 2 * limits.connections(), this::serve);
  }

  /** With {@code tls}, a client that does not use it is refused. */
  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
  public static PostgresProtocolServer open(
      Host host, InetSocketAddress address, Optional<SSLContext> tls, PostgresLimits limits)
      throws IOException {
    PostgresProtocolServer server = new PostgresProtocolServer(host, address, tls, limits);
    server.watchdog.scheduleWithFixedDelay(
        server::inspect, INSPECTION_MILLIS, INSPECTION_MILLIS, TimeUnit.MILLISECONDS);
    server.listener.start();
    return server;
  }

  @Override
  public int port() {
    return listener.port();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    backends.values().forEach(backend -> backend.end(stopping()));
    listener.drain(Backend.GOODBYE_TIMEOUT);
    listener.close();
    watchdog.shutdown();
  }

  private static CuboidException stopping() {
    return SqlState.SHUT_DOWN.error("The server is stopping");
  }

  private void serve(Socket socket) throws IOException {
    StartupHandler login = new StartupHandler(socket, host, tls, limits);
    Deadline deadline = new Deadline();
    deadline.set(limits.login());
    deadlines.put(socket, deadline);
    try {
      Optional<StartupHandler.Authenticated> client = login.admit(this::cancel);
      if (client.isPresent()) {
        try (Session unused = client.get().session()) {
          client.get().out().begin('R').int32(0).end();
          Backend backend = register(socket, client.get());
          deadline.clear();
          try {
            backend.serve();
          } finally {
            deadline.set(Backend.GOODBYE_TIMEOUT);
            backends.remove(backend.key().processId());
          }
        }
      }
    } catch (RuntimeException e) {
      login.out().fatal(QueryProtocol.explain(e));
    } finally {
      deadlines.remove(socket);
    }
  }

  private synchronized Backend register(Socket socket, StartupHandler.Authenticated client) {
    if (closed) {
      throw stopping();
    }
    int reserved = client.session().isAdminLogin() ? Host.ADMIN_CONNECTIONS : 0;
    if (backends.size() >= limits.connections() + reserved) {
      throw SqlState.TOO_MANY_CONNECTIONS.error(
          "The server has its limit of " + limits.connections() + " connections");
    }
    do {
      lastProcessId = lastProcessId % Integer.MAX_VALUE + 1;
    } while (backends.containsKey(lastProcessId));
    Backend.Key key = new Backend.Key(lastProcessId, secrets.nextInt());
    Backend backend = new Backend(key, socket, client, limits);
    ConnectionInfo connections = new ConnectionInfo(client.database(), backend, backends.values());
    client.session().extend(metadata -> PgCatalog.of(metadata, oids, connections));
    backends.put(lastProcessId, backend);
    return backend;
  }

  private void cancel(Backend.Key key) {
    Backend backend = backends.get(key.processId());
    if (backend != null && backend.key().equals(key)) {
      backend.cancel();
    }
  }

  private void inspect() {
    backends.values().forEach(Backend::enforceTimeouts);
    deadlines.forEach(
        (socket, deadline) -> {
          if (deadline.hasPassed()) {
            SocketListener.hangUp(socket);
          }
        });
  }
}
