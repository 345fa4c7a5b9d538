package io.cuboid.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.StringEntity;

/** Keeps other sites from driving the page's server through a visitor's browser. */
final class SameOriginPolicy {
  private static final Pattern PORT = Pattern.compile(":\\d+$");

  /** The host names that DNS rebinding cannot point at another machine. */
  private static final Pattern FIXED =
      Pattern.compile("localhost|\\d+(\\.\\d+){3}|\\[[\\da-f:.]+]");

  private static final Map<String, String> GUARDS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
          "Cross-Origin-Resource-Policy", "same-origin",
          "Referrer-Policy", "same-origin",
          "X-Content-Type-Options", "nosniff");

  private final Set<String> names;
  private final boolean tls;

  /** With TLS any name will do, as the browser holds it against the certificate. */
  SameOriginPolicy(Set<String> names, boolean tls) {
    this.names = names.stream().map(SameOriginPolicy::lowered).collect(Collectors.toSet());
    this.tls = tls;
  }

  /** Whether the request may go on. If not, the response has been made a refusal. */
  boolean admits(ClassicHttpRequest request, ClassicHttpResponse response) {
    GUARDS.forEach(response::setHeader);
    Optional<String> refusal =
        refusal(header(request, "Host").orElse("localhost"), header(request, "Origin"));
    refusal.ifPresent(
        reason -> {
          response.setCode(HttpStatus.SC_FORBIDDEN);
          response.setHeader(HttpHeaders.CONNECTION, "close");
          response.setEntity(new StringEntity(reason + "\n", UTF_8));
        });
    return refusal.isEmpty();
  }

  private Optional<String> refusal(String host, Optional<String> origin) {
    String name = PORT.matcher(host).replaceFirst("");
    if (!tls && !FIXED.matcher(name).matches() && !names.contains(name)) {
      // Against DNS rebinding: a site that points its own name at this machine would otherwise be
      // the same origin.
      return Optional.of(
          "This server does not answer to '%s'. If that is its name, start it with --page-host %s"
              .formatted(name, name));
    }
    return origin
        .filter(from -> !List.of("http://" + host, "https://" + host).contains(from))
        .map(from -> "A page from another site may not use this server");
  }

  private static Optional<String> header(ClassicHttpRequest request, String name) {
    return Optional.ofNullable(request.getFirstHeader(name))
        .map(header -> lowered(header.getValue()));
  }

  private static String lowered(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
