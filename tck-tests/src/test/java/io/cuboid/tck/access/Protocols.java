package io.cuboid.tck.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.session.Settings;
import io.cuboid.server.Server;
import io.cuboid.tck.server.page.ApiClient;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A folder behind a server on loopback, and a connection to it by each protocol. */
final class Protocols implements AutoCloseable {
  /** How a JDBC client reaches the database. */
  enum Protocol {
    IN_PROCESS,
    AVATICA,
    POSTGRES
  }

  private final Path folder;
  private final Server server;
  private final List<Connection> opened = new ArrayList<>();

  Protocols(Path folder, int maxQueries) throws IOException {
    this.folder = folder;
    server =
        Server.start(
            folder,
            Settings.of(Map.of(), Map.of()),
            new Server.Options(
                InetAddress.getLoopbackAddress(),
                Map.of(Server.Protocol.HTTP, 0, Server.Protocol.POSTGRES, 0),
                Optional.empty(),
                maxQueries),
            line -> {});
  }

  /** With the password that {@link Shop} gives each user. */
  Connection connect(Protocol protocol, String user) throws SQLException {
    String url =
        switch (protocol) {
          case IN_PROCESS -> "jdbc:cuboid:" + folder;
          case AVATICA -> "jdbc:cuboid://127.0.0.1:" + server.port(Server.Protocol.HTTP);
          case POSTGRES ->
              "jdbc:postgresql://127.0.0.1:" + server.port(Server.Protocol.POSTGRES) + "/cuboid";
        };
    Connection connection = DriverManager.getConnection(url, user, user + " word");
    opened.add(connection);
    return connection;
  }

  /** A browser that has logged in. */
  ApiClient browser(String user) throws IOException, InterruptedException {
    ApiClient browser = new ApiClient("http://127.0.0.1:" + server.port(Server.Protocol.HTTP));
    assertThat(
            browser
                .send("login", "{`user`: `%1$s`, `password`: `%1$s word`}".formatted(user))
                .statusCode())
        .isEqualTo(200);
    return browser;
  }

  @Override
  public void close() throws SQLException {
    try (server) {
      for (Connection connection : opened) {
        connection.close();
      }
    }
  }
}
