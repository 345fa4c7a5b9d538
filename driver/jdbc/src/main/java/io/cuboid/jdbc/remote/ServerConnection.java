package io.cuboid.jdbc.remote;

import io.cuboid.http.HttpClient;
import io.cuboid.http.HttpRequest;
import io.cuboid.http.HttpResponse;
import io.cuboid.jdbc.wire.AvaticaJson;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.ProxySelector;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One JDBC connection's state on a server, from its login to its end. The first request that goes
 * unanswered ends it, since nobody can tell what became of that request.
 */
final class ServerConnection implements AutoCloseable {
  private static final Duration CLEANUP_TIMEOUT = Duration.ofSeconds(10);
  private static final int HEARTBEATS_IN_A_LEASE = 4;

  private static final ProxySelector NO_PROXY = ProxySelector.of(null);

  /** Checking a socket takes a millisecond, which a connection in steady use is spared. */
  private static final Duration VALIDATE_AFTER = Duration.ofMillis(250);

  private final ServerAddress address;
  private final HttpClient http;
  private final Map<String, String> cookies = new ConcurrentHashMap<>();
  private final String id = UUID.randomUUID().toString();
  private final ScheduledExecutorService heartbeats =
      Executors.newSingleThreadScheduledExecutor(ServerConnection::heartThread);
  private final AtomicReference<@Nullable String> ending = new AtomicReference<>();
  private volatile Duration networkTimeout = Duration.ZERO;

  ServerConnection(ServerAddress address) {
    this.address = address;
    http =
        new HttpClient(
            (address.tls().isPresent() ? "https://" : "http://") + address,
            new HttpClient.Options(
                address.tls(), NO_PROXY, address.connectTimeout(), VALIDATE_AFTER));
  }

  private static Thread heartThread(Runnable work) {
    Thread thread = new Thread(work, "cuboid-heartbeat");
    thread.setDaemon(true);
    return thread;
  }

  /** Logs in, and from then on sends heartbeats. */
  AvaticaResponse open() {
    Map<String, String> login =
        Map.of("user", address.settings().user(), "password", address.settings().password());
    byte[] request =
        write("openConnection", Map.of("info", login, "extensions", AvaticaJson.EXTENSIONS));
    try {
      AvaticaResponse opened = post(request, address.connectTimeout()).orThrow();
      AvaticaResponse.present(opened.version());
      Duration lease = Duration.ofMillis(opened.leaseMillis());
      long pause = lease.toMillis() / HEARTBEATS_IN_A_LEASE;
      var unused =
          heartbeats.scheduleWithFixedDelay(() -> ping(lease), pause, pause, TimeUnit.MILLISECONDS);
      return opened;
    } catch (IOException e) {
      end("It never opened");
      throw SqlState.SOURCE_UNREACHABLE.error(
          "Cannot connect to the server at " + address + ": " + e + advice(e), e);
    } catch (RuntimeException e) {
      end("It never opened");
      throw e;
    }
  }

  private String advice(Exception failure) {
    if (failure instanceof ConnectException
        || failure instanceof SocketTimeoutException
        || failure instanceof UnknownHostException) {
      return "";
    }
    return address.tls().isPresent()
        ? ". Check that it offers TLS, under a certificate for this host name that Java or ca_certificate trusts"
        : ". Check that this is its HTTP port, and add tls=true if it uses TLS";
  }

  void setNetworkTimeout(Duration timeout) {
    networkTimeout = timeout;
  }

  /** The reply, which may report a failure. */
  AvaticaResponse send(String request, Map<String, ?> fields) {
    return send(request, fields, networkTimeout);
  }

  /** Whether the server still has this connection. */
  boolean ping(Duration timeout) {
    return trySend("connectionSync", Map.of(), timeout);
  }

  /**
   * Asks the server to free something. If that fails, the server frees everything once the lease
   * runs out.
   */
  void release(String request, Map<String, ?> fields) {
    trySend(request, fields, CLEANUP_TIMEOUT);
  }

  boolean hasEnded() {
    return ending.get() != null;
  }

  @Override
  public void close() {
    release("closeConnection", Map.of());
    end("The connection is closed");
  }

  private boolean trySend(String request, Map<String, ?> fields, Duration timeout) {
    try {
      send(request, fields, timeout).orThrow();
      return true;
    } catch (CuboidException e) {
      return false;
    }
  }

  private AvaticaResponse send(String request, Map<String, ?> fields, Duration timeout) {
    String reason = ending.get();
    if (reason != null) {
      throw SqlState.CONNECTION_CLOSED.error(reason);
    }
    try {
      AvaticaResponse response = post(write(request, fields), timeout);
      if (response.hasState(SqlState.CONNECTION_CLOSED)) {
        end(AvaticaResponse.present(response.errorMessage()));
      }
      return response;
    } catch (IOException e) {
      boolean first = end("The server at " + address + " was lost: " + e);
      throw (first ? SqlState.SOURCE_FAILED : SqlState.CONNECTION_CLOSED)
          .error(ending.get() + ". A write that was under way may have been committed", e);
    }
  }

  private AvaticaResponse post(byte[] body, Duration timeout) throws IOException {
    HttpRequest request = new HttpRequest("POST", "/", body, timeout);
    if (!cookies.isEmpty()) {
      request = request.withHeader("Cookie", String.join("; ", cookies.values()));
    }
    // A statement is cancelled by a request of its own, which leaves this socket in use.
    return http.send(request, new Cancellation(), this::read);
  }

  private AvaticaResponse read(HttpResponse<InputStream> reply) throws IOException {
    if (reply.header("Content-Type").stream()
        .noneMatch(type -> type.startsWith("application/json"))) {
      throw new ProtocolException(
          "it answered with HTTP status " + reply.status() + " and no JSON");
    }
    for (String header : reply.header("Set-Cookie")) {
      String cookie = header.split(";", 2)[0];
      cookies.put(cookie.split("=", 2)[0], cookie);
    }
    return AvaticaJson.read(reply.body(), AvaticaResponse.class);
  }

  private byte[] write(String request, Map<String, ?> fields) {
    Map<String, Object> message = new HashMap<>(fields);
    message.put("request", request);
    message.put("connectionId", id);
    byte[] body = AvaticaJson.write(message);
    if (body.length > AvaticaJson.MAX_REQUEST_BYTES) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A statement with its arguments may take %d MB on its way to a server; send smaller batches"
              .formatted(AvaticaJson.MAX_REQUEST_BYTES >> 20));
    }
    return body;
  }

  private boolean end(String reason) {
    boolean first = ending.compareAndSet(null, reason);
    heartbeats.shutdown();
    http.close();
    return first;
  }
}
