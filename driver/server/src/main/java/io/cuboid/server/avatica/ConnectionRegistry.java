package io.cuboid.server.avatica;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Session;
import io.cuboid.jdbc.session.LocalSession;
import io.cuboid.jdbc.wire.AvaticaJson;
import io.cuboid.server.net.HttpLimits;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** The open connections, each under a secret that only its own client was told. */
final class ConnectionRegistry {
  private static final int SECRET_BYTES = 24;

  record Opened(String secret, AvaticaReply reply) {}

  private final Host host;
  private final HttpLimits limits;
  private final Executor workers;
  private final SecureRandom random = new SecureRandom();
  private final Map<String, ClientConnection> bySecret = new ConcurrentHashMap<>();
  private boolean closed;

  ConnectionRegistry(Host host, HttpLimits limits, Executor workers) {
    this.host = host;
    this.limits = limits;
    this.workers = workers;
  }

  /**
   * One error for a connection that has ended, never existed or is someone else's, so that they
   * cannot be told apart.
   */
  static CuboidException unknown() {
    return SqlState.CONNECTION_CLOSED.error(
        "The server has no such connection. It has restarted, or heard nothing for too long, or"
            + " the request lacks the cookie that came with the login");
  }

  Opened open(AvaticaRequest request, String address) {
    String id = request.connection();
    byte[] bytes = new byte[SECRET_BYTES];
    random.nextBytes(bytes);
    String secret = HexFormat.of().formatHex(bytes);
    boolean extended = request.extensions() >= AvaticaJson.EXTENSIONS;
    Session session =
        host.connect(request.login("user"), request.login("password"), "avatica " + address);
    Lease lease = new Lease(extended ? limits.lease() : limits.idle(), extended);
    ClientConnection connection =
        new ClientConnection(
            id, new LocalSession(session), extended, lease, workers, () -> bySecret.remove(secret));
    try {
      admit(secret, connection, session.isAdminLogin());
      return new Opened(secret, connection.greeting());
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private synchronized void admit(String secret, ClientConnection connection, boolean admin) {
    if (closed) {
      throw SqlState.SOURCE_UNREACHABLE.error("The server is stopping");
    }
    if (bySecret.size() >= limits.connections() + (admin ? Host.ADMIN_CONNECTIONS : 0)) {
      throw SqlState.BUSY.error(
          "The server has " + limits.connections() + " connections open, which is its limit");
    }
    bySecret.put(secret, connection);
  }

  Optional<ClientConnection> find(String secret) {
    return Optional.ofNullable(bySecret.get(secret));
  }

  /**
   * Closes the connections whose lease has run out. Closing one may wait for its source, so each
   * gets a thread.
   */
  synchronized void closeSilent() {
    bySecret.forEach(
        (secret, connection) -> {
          if (!closed && connection.isSilent() && bySecret.remove(secret, connection)) {
            workers.execute(connection::close);
          }
        });
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    bySecret.values().forEach(ClientConnection::close);
  }
}
