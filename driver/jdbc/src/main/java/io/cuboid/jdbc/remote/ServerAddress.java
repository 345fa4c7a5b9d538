package io.cuboid.jdbc.remote;

import io.cuboid.database.session.Settings;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.remote.TrustedCertificates;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import javax.net.ssl.SSLContext;

/**
 * Where a server is, and how to connect to it.
 *
 * @param settings of which the login and {@code read_only} apply
 * @param threads if the client chose a number
 */
public record ServerAddress(
    String host,
    int port,
    Optional<SSLContext> tls,
    Duration connectTimeout,
    Settings settings,
    OptionalInt threads) {
  private static final int DEFAULT_PORT = 8765;
  private static final int DEFAULT_TIMEOUT_SECONDS = 30;
  private static final List<Settings.Property> SERVERS_OWN =
      List.of(
          Settings.Property.MEMORY_LIMIT,
          Settings.Property.TEMP_DIRECTORY,
          Settings.Property.CREATE);

  /** The connection properties that only a server's URL has. */
  public enum Property {
    TLS("For a server: connect with TLS. Default: false, unless ca_certificate is set."),
    CA_CERTIFICATE("For a server: a PEM file of the certificates to trust. Default: Java's own."),
    CONNECT_TIMEOUT("For a server: the seconds to wait for it, and for the login. Default: 30.");

    private final String description;

    Property(String description) {
      this.description = description;
    }

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    public String description() {
      return description;
    }

    public List<String> choices() {
      return this == TLS ? List.of("true", "false") : List.of();
    }
  }

  /** From {@code //host:port}, and the properties in the URL and beside it. */
  public static ServerAddress of(
      String location, Map<String, String> inUrl, Map<String, String> beside) {
    Map<String, String> given = new HashMap<>();
    beside.forEach(
        (name, value) -> {
          if (!value.isBlank()) {
            given.put(name.toLowerCase(Locale.ROOT), value);
          }
        });
    given.putAll(inUrl);
    Map<String, String> others = new HashMap<>(inUrl);
    for (Property property : Property.values()) {
      others.remove(property.key());
    }
    for (Settings.Property property : SERVERS_OWN) {
      if (inUrl.containsKey(property.key())) {
        throw SqlState.BAD_ARGUMENT.error(
            property.key() + " is the server's to set, and cannot be in a client's URL");
      }
    }
    Settings settings = Settings.of(others, beside);
    URI uri = parse(location);
    return new ServerAddress(
        uri.getHost(),
        uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort(),
        tls(given),
        connectTimeout(given),
        settings,
        given.containsKey(Settings.Property.THREADS.key())
            ? OptionalInt.of(settings.threads())
            : OptionalInt.empty());
  }

  /** A server has one database, so a name after the port is ignored. */
  private static URI parse(String location) {
    try {
      URI uri = new URI(location);
      if (uri.getHost() == null || uri.getUserInfo() != null || uri.getPort() > 65_535) {
        throw noAddress();
      }
      return uri;
    } catch (URISyntaxException e) {
      throw noAddress();
    }
  }

  // The text stays out of the message, since it may hold a password.
  private static CuboidException noAddress() {
    return SqlState.BAD_ARGUMENT.error(
        "A server's URL is jdbc:cuboid://host:port, with user and password as properties");
  }

  private static Optional<SSLContext> tls(Map<String, String> given) {
    String file = given.get(Property.CA_CERTIFICATE.key());
    String key = Property.TLS.key();
    if (!Settings.flag(key, given.getOrDefault(key, String.valueOf(file != null)))) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          file == null ? SSLContext.getDefault() : TrustedCertificates.in(Path.of(file)));
    } catch (IOException | GeneralSecurityException | InvalidPathException e) {
      throw SqlState.BAD_ARGUMENT.error("Cannot read the certificates to trust: " + e, e);
    }
  }

  private static Duration connectTimeout(Map<String, String> given) {
    String key = Property.CONNECT_TIMEOUT.key();
    String text = given.get(key);
    int forAllDrivers = DriverManager.getLoginTimeout();
    return Duration.ofSeconds(
        text != null
            ? Settings.count(key, text, Integer.MAX_VALUE)
            : forAllDrivers > 0 ? forAllDrivers : DEFAULT_TIMEOUT_SECONDS);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
