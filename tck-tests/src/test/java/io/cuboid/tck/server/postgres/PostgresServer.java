package io.cuboid.tck.server.postgres;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Settings;
import io.cuboid.server.postgres.PostgresProtocolServer;
import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** A folder's database behind the PostgreSQL server, on a free port of loopback. */
public final class PostgresServer implements AutoCloseable {
  /** Runs for hours, unless it is stopped. */
  static final String ENDLESS = "SELECT count(*) FROM generate_series(1, 1000000000000)";

  private final Path folder;
  private final Host host;
  private final PostgresProtocolServer server;

  public PostgresServer(Path folder) throws IOException {
    this(folder, Optional.empty(), PostgresLimits.DEFAULT);
  }

  public PostgresServer(Path folder, Optional<SSLContext> tls, PostgresLimits limits)
      throws IOException {
    this.folder = folder;
    host = Host.open(folder, Settings.of(Map.of(), Map.of()), 8);
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server = PostgresProtocolServer.open(host, address, tls, limits);
  }

  int port() {
    return server.port();
  }

  /** With PostgreSQL's driver and these properties of its URL; as {@code anna} by default. */
  public Connection connect(String... properties) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:"
            + port()
            + "/shop?user=anna&"
            + String.join("&", properties));
  }

  void execute(String... statements) throws SQLException {
    Sql.inProcess(folder, statements);
  }

  /** Waits until so many statements that read {@code generate_series} are running. */
  void awaitQueries(int count) throws SQLException, InterruptedException {
    String running = "SELECT count(*) FROM system.queries WHERE sql LIKE '%generate' || '_series%'";
    try (Connection connection = connect()) {
      while (!Sql.rows(connection, running).equals(List.of(Integer.toString(count)))) {
        Thread.sleep(10);
      }
    }
  }

  @Override
  public void close() {
    try (host) {
      server.close();
    }
  }
}
