package io.cuboid.adapter.jdbc;

import io.cuboid.spi.remote.Timeouts;
import io.cuboid.spi.source.SourceDefinition;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;

/**
 * Reaches PostgreSQL through its bundled driver, with only the settings known to be safe. Nothing
 * that it sets outlasts a transaction, since a pooler may then hand the server's connection to
 * another client.
 */
final class PostgreSqlConnector implements Connector, SocketSession.Protocol {
  private static final ServerUrl URLS =
      new ServerUrl(
          List.of("postgresql"),
          5432,
          List.of(
              PostgreSqlConnector.SCHEMA,
              "ssl",
              "sslmode",
              "sslrootcert",
              "sslcert",
              "sslkey",
              "ApplicationName"),
          List.of("reWriteBatchedInserts", "stringtype", "prepareThreshold", "tcpKeepAlive"));

  private static final String SCHEMA = "currentSchema";

  private static final String TRANSACTION =
      "SET TRANSACTION READ ONLY; SET LOCAL extra_float_digits = 3;"
          + " SET LOCAL standard_conforming_strings = on; SET LOCAL transform_null_equals = off;"
          + " SET LOCAL TIME ZONE ";

  private final SourceDefinition definition;
  private final Timeouts timeouts;

  PostgreSqlConnector(SourceDefinition definition) {
    this.definition = definition;
    this.timeouts = Timeouts.of(definition);
    URLS.check(definition);
  }

  @Override
  public JdbcSession newSession() {
    return new SocketSession(this);
  }

  @Override
  public Connection connect(Supplier<Socket> sockets) throws SQLException {
    Properties properties = new Properties();
    String url = "jdbc:postgresql://" + URLS.place(definition, properties);
    definition.option("user").ifPresent(user -> properties.setProperty("user", user));
    properties.setProperty("password", definition.option("password").orElse(""));
    // A pooler refuses a search path at login, or drops it unsaid.
    properties.remove(SCHEMA);
    // A named statement would stay on the server's connection.
    properties.setProperty("prepareThreshold", "0");
    String seconds = Long.toString(timeouts.lookup().toSeconds());
    properties.setProperty("connectTimeout", seconds);
    properties.setProperty("socketTimeout", seconds);
    properties.setProperty("cancelSignalTimeout", Long.toString(Timeouts.CLEANUP.toSeconds()));
    properties.setProperty("socketFactory", ThreadLocalSocketFactory.class.getName());
    ThreadLocalSocketFactory.set(sockets.get());
    try {
      Connection connection = new Driver().connect(url, properties);
      if (connection == null) {
        throw new SQLException("the driver does not take its url");
      }

      // The driver streams only inside a transaction.
      connection.setAutoCommit(false);
      return connection;
    } finally {
      ThreadLocalSocketFactory.remove();
    }
  }

  /**
   * The transaction runs in the source's zone, so that the server's views turn instants into days
   * as Cuboid does.
   */
  @Override
  public void begin(Connection connection) throws SQLException {
    ZoneId zone = definition.zone().normalized();
    String sql =
        TRANSACTION
            + (zone instanceof ZoneOffset offset
                ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
                : "'" + zone + "'");
    Properties properties = new Properties();
    URLS.place(definition, properties);
    String schemas = properties.getProperty(SCHEMA);
    if (schemas != null) {
      sql +=
          "; SELECT set_config('search_path', E'%s', true)"
              .formatted(schemas.replaceAll("['\\\\]", "$0$0"));
    }
    JdbcStatements.execute(connection, List.of(sql));
  }

  @Override
  public void stopWork(Connection aborted) {
    try {
      ((BaseConnection) aborted).getQueryExecutor().sendQueryCancel();
      aborted.close();
    } catch (SQLException e) {
      // The work ends when the server next writes to the closed socket.
    }
  }
}
