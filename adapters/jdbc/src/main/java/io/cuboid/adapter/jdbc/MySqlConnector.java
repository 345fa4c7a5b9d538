package io.cuboid.adapter.jdbc;

import io.cuboid.adapter.jdbc.binlog.BinlogConnection;
import io.cuboid.spi.change.LogPosition;
import io.cuboid.spi.change.ServerLogin;
import io.cuboid.spi.remote.Timeouts;
import io.cuboid.spi.remote.TrustedCertificates;
import io.cuboid.spi.source.SourceDefinition;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/**
 * Reaches MySQL and MariaDB through the MariaDB driver, with only the settings known to be safe.
 */
final class MySqlConnector implements Connector, SocketSession.Protocol {
  static final int MAX_SORT_LENGTH = 4100;

  private static final Pattern PLACE =
      Pattern.compile("(?<host>[^/]+?)(?::(?<port>\\d+))?/(?<database>.+)");

  /** Access denied: to the database, to the user, to the host, without a password, when locked. */
  private static final Set<Integer> LOGIN_ERRORS = Set.of(1044, 1045, 1130, 1698, 3118, 4151);

  /** The driver gives this failure no code of its own. */
  private static final String NO_TLS = "ssl not enabled in the server";

  /** The largest offset east of UTC that every server version lets a session have. */
  private static final int MAX_OFFSET_MINUTES = 13 * 60;

  /** Overrides each global setting that would change or cut short a result. */
  private static final String SESSION =
      "SET SESSION time_zone = '%s', sql_mode = '', sql_auto_is_null = 0, sql_quote_show_create = 1,"
          + " sql_select_limit = 18446744073709551615, net_write_timeout = 3600,"
          + " group_concat_max_len = 16777216, max_sort_length = "
          + MAX_SORT_LENGTH
          // MariaDB would reuse a subquery's answer for text that differs only by case.
          + " /*M! , optimizer_switch = 'subquery_cache=off', max_error_count = 1024,"
          + " max_recursive_iterations = GREATEST(@@max_recursive_iterations, 100000) */";

  private final SourceDefinition definition;
  private final Timeouts timeouts;

  MySqlConnector(SourceDefinition definition) {
    this.definition = definition;
    this.timeouts = Timeouts.of(definition);
    MySqlUrl.check(definition);
  }

  /**
   * The zone of a session, in which the server's views turn instants into days. It is the standard
   * offset of the source's zone, since servers often lack the tables for named zones.
   */
  static ZoneOffset sessionOffset(ZoneId zone) {
    int minutes = zone.getRules().getStandardOffset(Instant.now()).getTotalSeconds() / 60;
    return ZoneOffset.ofTotalSeconds(60 * Math.min(minutes, MAX_OFFSET_MINUTES));
  }

  @Override
  public JdbcSession newSession() {
    return new SocketSession(this);
  }

  @Override
  public Connection connect(Supplier<Socket> sockets) throws SQLException {
    Connection connection = logIn(sockets, timeouts.lookup());
    try (Statement statement = connection.createStatement()) {
      ZoneOffset offset = sessionOffset(MySqlUrl.zone(definition));
      statement.execute(SESSION.formatted(offset.getId().replace("Z", "+00:00")));
      statement.execute("SET SESSION TRANSACTION READ ONLY");
    }
    return connection;
  }

  @Override
  public void stopWork(Connection aborted) {
    long id = ((org.mariadb.jdbc.Connection) aborted).getThreadId();
    try (Connection connection = logIn(Socket::new, Timeouts.CLEANUP);
        Statement statement = connection.createStatement()) {
      statement.execute("KILL " + id);
    } catch (SQLException e) {
      // The work has ended already, or will when the server next writes to the closed socket.
    }
  }

  @Override
  public boolean isRefusedLogin(SQLException failure) {
    return LOGIN_ERRORS.contains(failure.getErrorCode());
  }

  ServerLogin login() {
    MySqlUrl url = MySqlUrl.of(definition);
    Matcher place = PLACE.matcher(url.place());
    if (!place.matches()) {
      throw new IllegalStateException("The URL has been checked");
    }
    return new ServerLogin(
        place.group("host"),
        Integer.parseInt(Objects.requireNonNullElse(place.group("port"), "" + MySqlUrl.USUAL_PORT)),
        place.group("database"),
        definition.option("user").orElse(""),
        definition.option("password").orElse(""),
        url.tls());
  }

  /** Starts to receive the binlog. */
  BinlogConnection replica(LogPosition from) {
    ServerLogin login = login();
    String trusted = MySqlUrl.of(definition).properties().getProperty("serverSslCert");
    try {
      Optional<SSLContext> verifier =
          login.tls().compareTo(ServerLogin.Tls.VERIFY_CA) < 0
              ? Optional.empty()
              : Optional.of(
                  trusted == null
                      ? SSLContext.getDefault()
                      : TrustedCertificates.in(Path.of(trusted)));
      return new BinlogConnection(definition.name(), login, verifier, timeouts.lookup(), from);
    } catch (IOException | GeneralSecurityException e) {
      throw definition.refusal("needs its serverSslCert in a file to read the binlog: " + e);
    }
  }

  /**
   * Only a server that says that it has no TLS is spoken to in the clear, never one whose TLS
   * fails.
   */
  private Connection logIn(Supplier<Socket> sockets, Duration timeout) throws SQLException {
    ServerLogin.Tls tls = MySqlUrl.of(definition).tls();
    try {
      return open(sockets.get(), timeout, tls);
    } catch (SQLException e) {
      if (tls == ServerLogin.Tls.PREFERRED && String.valueOf(e.getMessage()).contains(NO_TLS)) {
        return open(sockets.get(), timeout, ServerLogin.Tls.DISABLED);
      }
      throw e;
    }
  }

  private Connection open(Socket socket, Duration timeout, ServerLogin.Tls tls)
      throws SQLException {
    MySqlUrl url = MySqlUrl.of(definition);
    Properties properties = url.properties();
    definition.option("user").ifPresent(user -> properties.setProperty("user", user));
    definition.option("password").ifPresent(secret -> properties.setProperty("password", secret));
    properties.setProperty("sslMode", tls == ServerLogin.Tls.PREFERRED ? "REQUIRED" : tls.name());
    properties.setProperty("allowLocalInfile", "false");
    properties.setProperty("permitRedirect", "false");
    properties.setProperty("tinyInt1isBit", "false");
    properties.setProperty("connectTimeout", Long.toString(timeout.toMillis()));
    properties.setProperty("socketTimeout", Long.toString(timeout.toMillis()));
    properties.setProperty("socketFactory", ThreadLocalSocketFactory.class.getName());
    ThreadLocalSocketFactory.set(socket);
    try {
      return Driver.connect(Configuration.parse("jdbc:mariadb://" + url.place(), properties));
    } catch (SQLException e) {
      // MySQL's default accounts take a first password only over TLS, or under the server's key.
      throw String.valueOf(e.getMessage()).contains("RSA public key is not available")
          ? new SQLException(
              "the login needs TLS or, in the url, serverRsaPublicKeyFile or allowPublicKeyRetrieval",
              e)
          : e;
    } finally {
      ThreadLocalSocketFactory.remove();
    }
  }
}
