package io.cuboid.adapter.jdbc;

import io.cuboid.spi.change.ServerLogin;
import io.cuboid.spi.source.SourceDefinition;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;

/**
 * A source's URL, with the meaning that MySQL's Connector/J gives it.
 *
 * @param place the host, port and database
 * @param properties those for the driver, but for the TLS mode
 * @param timeZone the zone that the URL names, as written
 */
record MySqlUrl(
    String place, Properties properties, ServerLogin.Tls tls, Optional<String> timeZone) {
  static final int USUAL_PORT = 3306;

  /** The driver has others that load classes, read local files for the server or write. */
  private static final ServerUrl URLS =
      new ServerUrl(
          List.of("mysql", "mariadb"),
          USUAL_PORT,
          List.of(
              "sslMode",
              "useSSL",
              "serverSslCert",
              "enabledSslProtocolSuites",
              "allowPublicKeyRetrieval",
              "serverRsaPublicKeyFile",
              "useCompression",
              "connectionTimeZone",
              "serverTimezone"),
          List.of(
              "useUnicode",
              "characterEncoding",
              "zeroDateTimeBehavior",
              "tinyInt1isBit",
              "autoReconnect",
              "rewriteBatchedStatements"));

  /** Refuses a bad URL, unless a part of it is read only at connect time. */
  static void check(SourceDefinition definition) {
    if (ServerUrl.isFixed(definition)) {
      zone(definition);
    }
  }

  static MySqlUrl of(SourceDefinition definition) {
    Properties properties = new Properties();
    String place = URLS.place(definition, properties);
    Optional<String> olderZone = take(properties, "serverTimezone");
    Optional<String> zone = take(properties, "connectionTimeZone").or(() -> olderZone);
    return new MySqlUrl(place, properties, takeTls(properties, definition), zone);
  }

  static ZoneId zone(SourceDefinition definition) {
    return ServerUrl.zone(of(definition).timeZone, definition);
  }

  /** Also takes the spellings of MariaDB's driver. Whoever names an authority wants it checked. */
  private static ServerLogin.Tls takeTls(Properties properties, SourceDefinition definition) {
    Optional<String> useSsl = take(properties, "useSSL");
    String mode =
        take(properties, "sslMode")
            .or(() -> useSsl)
            .orElse(properties.containsKey("serverSslCert") ? "verify_ca" : "preferred");
    return switch (mode.toLowerCase(Locale.ROOT).replace('-', '_')) {
      case "disabled", "disable", "false", "no", "0" -> ServerLogin.Tls.DISABLED;
      case "preferred", "allow" -> ServerLogin.Tls.PREFERRED;
      case "required", "trust" -> ServerLogin.Tls.REQUIRED;
      case "verify_ca" -> ServerLogin.Tls.VERIFY_CA;
      case "verify_identity", "verify_full", "true", "yes", "1", "" ->
          ServerLogin.Tls.VERIFY_IDENTITY;
      default ->
          throw definition.refusal(
              "has the unknown TLS mode '%s' in its url; sslMode takes %s"
                  .formatted(mode, List.of(ServerLogin.Tls.values())));
    };
  }

  private static Optional<String> take(Properties properties, String name) {
    return Optional.ofNullable((String) properties.remove(name));
  }
}
