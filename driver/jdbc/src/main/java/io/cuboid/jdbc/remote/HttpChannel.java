package io.cuboid.jdbc.remote;

import io.cuboid.jdbc.wire.AvaticaJson;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.util.Timeout;

/**
 * Posts to one server, on as many sockets as there are callers at once. Unlike a ready-made client
 * it has no threads, logs no password, and never sends a request twice, which could repeat a write.
 */
final class HttpChannel implements AutoCloseable {
  /** So that a port which speaks something else cannot fill the heap with one line. */
  private static final Http1Config LIMITS = Http1Config.custom().setMaxLineLength(8192).build();

  /** Well within the time after which the server closes a quiet socket. */
  private static final Duration LONGEST_REST = Duration.ofSeconds(30);

  /** Looking at a socket takes a millisecond, which one in steady use is spared. */
  private static final Duration UNCHECKED_REST = Duration.ofMillis(250);

  private record Resting(Socket socket, DefaultBHttpClientConnection http, long since) {
    boolean isUsable() throws IOException {
      long rested = System.nanoTime() - since;
      return rested < UNCHECKED_REST.toNanos()
          || (rested < LONGEST_REST.toNanos() && !http.isStale());
    }
  }

  private final ServerAddress address;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Deque<Resting> resting = new ConcurrentLinkedDeque<>();
  private final Map<String, String> cookies = new ConcurrentHashMap<>();
  private volatile boolean closed;

  HttpChannel(ServerAddress address) {
    this.address = address;
  }

  /** After a failure the channel is to be closed. A timeout of zero is none. */
  AvaticaResponse post(byte[] body, Duration timeout) throws IOException, HttpException {
    Resting line = take();
    line.http().setSocketTimeout(Timeout.ofMilliseconds(millis(timeout)));
    ClassicHttpRequest request = request(body);
    HttpCoreContext context = HttpCoreContext.create();
    ClassicHttpResponse reply = new HttpRequestExecutor().execute(request, line.http(), context);
    AvaticaResponse response = read(reply);
    if (DefaultConnectionReuseStrategy.INSTANCE.keepAlive(request, reply, context)) {
      resting.push(new Resting(line.socket(), line.http(), System.nanoTime()));
    } else {
      drop(line.socket());
    }
    return response;
  }

  /** Also wakes the callers that are waiting, with a failure. */
  @Override
  public void close() {
    closed = true;
    sockets.forEach(this::drop);
  }

  private ClassicHttpRequest request(byte[] body) {
    ClassicHttpRequest request = new BasicClassicHttpRequest("POST", "/");
    request.setHeader(HttpHeaders.HOST, address);
    request.setHeader(HttpHeaders.CONTENT_TYPE, ContentType.APPLICATION_JSON);
    request.setHeader(HttpHeaders.CONTENT_LENGTH, body.length);
    if (!cookies.isEmpty()) {
      request.setHeader(HttpHeaders.COOKIE, String.join("; ", cookies.values()));
    }
    request.setEntity(new ByteArrayEntity(body, ContentType.APPLICATION_JSON));
    return request;
  }

  private AvaticaResponse read(ClassicHttpResponse reply) throws IOException, HttpException {
    HttpEntity entity = reply.getEntity();
    if (entity == null || !String.valueOf(entity.getContentType()).startsWith("application/json")) {
      throw new HttpException("it answered with HTTP status " + reply.getCode() + " and no JSON");
    }
    for (Header header : reply.getHeaders(HttpHeaders.SET_COOKIE)) {
      String cookie = header.getValue().split(";", 2)[0];
      cookies.put(cookie.split("=", 2)[0], cookie);
    }
    try (InputStream in = entity.getContent()) {
      return AvaticaJson.read(in, AvaticaResponse.class);
    }
  }

  private Resting take() throws IOException {
    for (Resting line = resting.poll(); line != null; line = resting.poll()) {
      if (line.isUsable()) {
        return line;
      }
      drop(line.socket());
    }
    return connect();
  }

  private Resting connect() throws IOException {
    Socket socket = new Socket();
    sockets.add(socket);
    if (closed) {
      drop(socket);
      throw new SocketException("The connection is closed");
    }
    int timeout = millis(address.connectTimeout());
    socket.connect(new InetSocketAddress(address.host(), address.port()), timeout);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(timeout);
    DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(LIMITS);
    http.bind(address.tls().isPresent() ? secure(socket, address.tls().get()) : socket);
    return new Resting(socket, http, System.nanoTime());
  }

  private Socket secure(Socket plain, SSLContext tls) throws IOException {
    SSLSocket socket =
        (SSLSocket)
            tls.getSocketFactory().createSocket(plain, address.host(), address.port(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  /** Closes the socket beneath any TLS, which unlike the one above never waits for a writer. */
  private void drop(Socket socket) {
    sockets.remove(socket);
    Closer.closeQuietly(socket);
  }

  private static int millis(Duration timeout) {
    return (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
  }
}
