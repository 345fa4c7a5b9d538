package io.cuboid.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.remote.TrustedCertificates;
import io.cuboid.spi.source.SourceDefinition;
import java.io.IOException;
import java.net.MalformedURLException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/** A source's URL, login and trusted certificates. No message repeats the URL or the login. */
final class Endpoint {
  private static final Pattern URL = Pattern.compile("https?://[^@?#]+");
  private static final Pattern TOKEN = Pattern.compile("[\\w+/=-]+");

  private final SourceDefinition definition;

  Endpoint(SourceDefinition definition) {
    this.definition = definition;
    Map<String, String> options = definition.options();
    if (options.containsKey("user") != options.containsKey("password")
        || (options.containsKey("user") && options.containsKey("api_key"))) {
      throw definition.refusal("needs either both user and password, or api_key, or neither");
    }
    if (!options.getOrDefault("url", "").contains("${")) {
      url();
    }
  }

  String url() {
    String url = definition.option("url").orElseThrow().replaceFirst("/$", "");
    try {
      HttpClient.parse(url);
    } catch (MalformedURLException e) {
      throw badUrl();
    }
    if (!URL.matcher(url).matches()) {
      throw badUrl();
    }
    return url;
  }

  /** What the option {@code ca_certificate} trusts, in place of the JVM's authorities. */
  Optional<SSLContext> tls() {
    return definition.option("ca_certificate").map(this::trusting);
  }

  Optional<String> authorization() {
    Optional<String> key = definition.option("api_key").map(String::strip);
    if (key.isPresent() && !TOKEN.matcher(key.get()).matches()) {
      throw definition.refusal("needs its api_key in the encoded (Base64) form");
    }
    return key.map(encoded -> "ApiKey " + encoded)
        .or(() -> definition.option("user").map(this::basic));
  }

  private String basic(String user) {
    String login = user + ":" + definition.option("password").orElseThrow();
    return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
  }

  private SSLContext trusting(String file) {
    try {
      return TrustedCertificates.in(definition.folder().resolve(file));
    } catch (IOException | GeneralSecurityException e) {
      throw SqlState.SOURCE_UNREACHABLE.error(
          "Source '" + definition.name() + "' cannot read its ca_certificate: " + e, e);
    }
  }

  CuboidException badUrl() {
    return definition.refusal(
        "needs a url like 'https://host:port'; user and password are options");
  }
}
