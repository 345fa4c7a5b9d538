package io.cuboid.adapter.jdbc;

import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session of a bundled driver, over a socket that is closed to stop it. A driver's own ways to
 * stop either read the rest of the reply or wait for its reader.
 */
final class SocketSession implements JdbcSession {
  /** A driver that takes its socket from {@link ThreadLocalSocketFactory}. */
  interface Protocol {
    /** A read-only connection, over the last socket that it asks for. */
    Connection connect(Supplier<Socket> sockets) throws SQLException;

    /** Asks the server, if it can be reached quickly, to stop an aborted connection's statement. */
    void stopWork(Connection aborted);
  }

  private final Protocol protocol;
  private Socket socket = new Socket();
  private boolean aborted;
  private @Nullable Connection connection;

  SocketSession(Protocol protocol) {
    this.protocol = protocol;
  }

  @Override
  public void connect(Duration timeout) throws SQLException {
    connection = protocol.connect(this::newSocket);
  }

  private synchronized Socket newSocket() {
    closeSocket();
    if (!aborted) {
      socket = new Socket();
    }
    return socket;
  }

  @Override
  public <T> T run(Duration timeout, Work<T> work) throws SQLException {
    Connection open = Objects.requireNonNull(connection);
    open.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
    return work.apply(open);
  }

  @Override
  public synchronized void abort() {
    aborted = true;
    closeSocket();
  }

  private synchronized void closeSocket() {
    try {
      socket.close();
    } catch (IOException e) {
      // It is closed all the same.
    }
  }

  @Override
  public void abandon(@Nullable Statement running) {
    abort();
    protocol.stopWork(Objects.requireNonNull(connection));
  }

  @Override
  public void close() {
    try {
      Objects.requireNonNull(connection).close();
    } catch (SQLException e) {
      abort();
    }
  }
}
