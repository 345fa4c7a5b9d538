package io.cuboid.tck.jdbc;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Settings;
import io.cuboid.server.http.HttpProtocolServer;
import io.cuboid.server.net.HttpLimits;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** A folder behind an HTTP server on loopback. */
public record Served(Path folder, Host host, HttpProtocolServer server) implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  public static Served of(Path folder) throws IOException {
    return of(folder, Optional.empty(), HttpLimits.DEFAULT);
  }

  public static Served of(Path folder, Optional<SSLContext> tls, HttpLimits limits)
      throws IOException {
    Host host = Host.open(folder, Settings.of(Map.of(), Map.of()), 16);
    return new Served(folder, host, HttpProtocolServer.open(host, loopback(0), tls, limits));
  }

  @SuppressWarnings("AddressSelection") // It is a literal.
  static InetSocketAddress loopback(int port) {
    return new InetSocketAddress("127.0.0.1", port);
  }

  public String url() {
    return "jdbc:cuboid://127.0.0.1:" + server.port();
  }

  /** Waits until so many statements are running or have an open result. */
  void awaitQueries(int count) throws SQLException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try (Connection observer = DriverManager.getConnection("jdbc:cuboid:" + folder)) {
      while (true) {
        ResultSet running =
            observer.createStatement().executeQuery("SELECT count(*) - 1 FROM system.queries");
        int seen = JdbcTest.first(running).getInt(1);
        running.getStatement().close();
        if (seen == count) {
          return;
        } else if (System.nanoTime() > deadline) {
          throw new AssertionError(seen + " queries run, and not " + count);
        }
        Thread.sleep(50);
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
