package io.cuboid.examples.benchmark;

import io.cuboid.database.session.Settings;
import io.cuboid.server.Server;
import io.cuboid.server.Server.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** A server on loopback, which shares this JVM and its heap with its clients. */
final class Served implements AutoCloseable {
  private static final int MAX_QUERIES = 16;

  private final Server server;

  @SuppressWarnings("AddressSelection") // It is a literal.
  Served(Path folder) throws IOException {
    Server.Options options =
        new Server.Options(
            InetAddress.getByName("127.0.0.1"),
            Map.of(Protocol.HTTP, 0, Protocol.POSTGRES, 0),
            Optional.empty(),
            MAX_QUERIES);
    server = Server.start(folder, Settings.of(Map.of(), Map.of()), options, System.err::println);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:cuboid://127.0.0.1:" + server.port(Protocol.HTTP));
  }

  /** With PostgreSQL's own JDBC driver. */
  Connection connectAsPostgres() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + server.port(Protocol.POSTGRES) + "/cuboid?user=benchmark");
  }

  @Override
  public void close() {
    server.close();
  }
}
