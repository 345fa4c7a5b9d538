package io.cuboid.examples.benchmark;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Settings;
import io.cuboid.server.http.HttpProtocolServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** A server on loopback, which shares this JVM and its heap with its clients. */
final class Served implements AutoCloseable {
  private final Host host;
  private final HttpProtocolServer door;

  @SuppressWarnings("AddressSelection") // It is a literal.
  Served(Path folder) throws IOException {
    host = Host.open(folder, Settings.of(Map.of(), Map.of()), 16);
    door = HttpProtocolServer.open(host, new InetSocketAddress("127.0.0.1", 0), Optional.empty());
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:cuboid://127.0.0.1:" + door.port());
  }

  @Override
  public void close() {
    try (host) {
      door.close();
    }
  }
}
