package io.cuboid.server.api;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Session;
import io.cuboid.server.net.HttpPeer;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHeaders;

/** The browser logins, each under a secret that only that browser's cookie holds. */
final class BrowserLogins implements AutoCloseable {
  private static final int SECRET_BYTES = 24;
  private static final int MAX_OF_ONE_USER = 100;
  private static final Duration IDLE = Duration.ofHours(12);
  private static final Pattern COOKIE_SEPARATOR = Pattern.compile(";\\s*");

  /** The session runs nothing itself: each call forks it. */
  private record Login(Session session, Instant lastUsed) {}

  private final Host host;
  private final boolean tls;
  private final SecureRandom random = new SecureRandom();
  private final Map<String, Login> bySecret = new HashMap<>();
  private boolean closed;

  BrowserLogins(Host host, boolean tls) {
    this.host = host;
    this.tls = tls;
  }

  Visit visit(ClassicHttpRequest request, ClassicHttpResponse response, HttpPeer client) {
    return new Visit(request, response, client);
  }

  /** The login of one request. */
  final class Visit {
    private final ClassicHttpResponse response;
    private final String address;
    private final String cookie;
    private final boolean secure;
    private String secret;

    private Visit(ClassicHttpRequest request, ClassicHttpResponse response, HttpPeer client) {
      this.response = response;
      address = "page " + client.address();
      // Browsers share cookies among the ports of a host.
      cookie = "cuboid_login_" + client.port() + "=";
      secure =
          tls
              || Stream.of(request.getHeaders("Origin"))
                  .anyMatch(origin -> origin.getValue().startsWith("https:"));
      secret =
          Stream.of(request.getHeaders(HttpHeaders.COOKIE))
              .flatMap(header -> COOKIE_SEPARATOR.splitAsStream(header.getValue()))
              .filter(each -> each.startsWith(cookie))
              .map(each -> each.substring(cookie.length()))
              .findFirst()
              .orElse("");
    }

    /** A session that the caller must close. */
    Session connect() {
      return host.needsLogin() ? fork(secret) : host.connect("", "", address);
    }

    Map<String, Object> describe() {
      try (Session session = connect()) {
        return Map.of(
            "needsLogin", false, "user", session.user(), "admin", session.metadata().isAdmin());
      } catch (CuboidException e) {
        if (e.state() != SqlState.LOGIN_REFUSED) {
          throw e;
        }
        return Map.of("needsLogin", true);
      }
    }

    Map<String, Object> logIn(String user, String password) {
      if (host.needsLogin()) {
        Session session = host.connect(user, password, address);
        end(secret);
        secret = admit(session);
        setCookie(secret);
      }
      return describe();
    }

    Map<String, Object> logOut() {
      end(secret);
      setCookie("; Max-Age=0");
      return describe();
    }

    private void setCookie(String value) {
      response.setHeader(
          HttpHeaders.SET_COOKIE,
          cookie + value + "; HttpOnly; SameSite=Strict" + (secure ? "; Secure" : ""));
    }
  }

  private synchronized Session fork(String secret) {
    Login login = bySecret.get(secret);
    if (login == null || isIdle(login)) {
      throw SqlState.LOGIN_REFUSED.error("Log in first");
    }
    bySecret.put(secret, new Login(login.session, Instant.now()));
    return login.session.fork();
  }

  /** A user with too many logins loses the one used longest ago, and never someone else's. */
  private synchronized String admit(Session session) {
    if (closed) {
      session.close();
      throw SqlState.SHUT_DOWN.error("The server is stopping");
    }
    List<Map.Entry<String, Login>> all = List.copyOf(Map.copyOf(bySecret).entrySet());
    all.stream().filter(each -> isIdle(each.getValue())).forEach(each -> end(each.getKey()));
    all.stream()
        .filter(each -> each.getValue().session.user().equals(session.user()))
        .sorted(Map.Entry.comparingByValue(Comparator.comparing(Login::lastUsed).reversed()))
        .skip(MAX_OF_ONE_USER - 1)
        .forEach(each -> end(each.getKey()));
    byte[] bytes = new byte[SECRET_BYTES];
    random.nextBytes(bytes);
    String secret = HexFormat.of().formatHex(bytes);
    bySecret.put(secret, new Login(session, Instant.now()));
    return secret;
  }

  private static boolean isIdle(Login login) {
    return login.lastUsed.plus(IDLE).isBefore(Instant.now());
  }

  private synchronized void end(String secret) {
    Login login = bySecret.remove(secret);
    if (login != null) {
      login.session.close();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    List.copyOf(bySecret.keySet()).forEach(this::end);
  }
}
