package io.cuboid.http;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParserFactory;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** One socket, which connects at its first request. One thread uses it, and any may close it. */
final class HttpConnection {
  /** So that a port which speaks something else cannot fill the heap with a response's head. */
  private static final Http1Config HEAD_LIMITS =
      Http1Config.custom().setMaxLineLength(64 << 10).setMaxHeaderCount(1_000).build();

  /** Well within the time after which servers close an idle socket. */
  private static final Duration MAX_IDLE = Duration.ofSeconds(30);

  private final HttpClient.Options options;
  private final boolean secure;
  private final Proxy proxy;
  private final Socket socket;

  // A connection does not pass its limits on to the parser that it makes by default.
  private final DefaultBHttpClientConnection http =
      new DefaultBHttpClientConnection(
          HEAD_LIMITS,
          null,
          null,
          null,
          null,
          null,
          new DefaultHttpResponseParserFactory(HEAD_LIMITS));

  private boolean reusable;
  private long idleSinceNanos;

  HttpConnection(URL url, HttpClient.Options options) {
    this.options = options;
    secure = url.getProtocol().equals("https");
    proxy =
        options.proxies().select(URI.create(url.getProtocol() + "://" + authority(url))).stream()
            .findFirst()
            .filter(first -> first.type() == Proxy.Type.HTTP)
            .orElse(Proxy.NO_PROXY);
    // Given an HTTP proxy, a socket tunnels through it with CONNECT.
    socket = secure && isProxied() ? new Socket(proxy) : new Socket();
  }

  <T> T exchange(URL url, HttpRequest request, HttpClient.ResponseReader<T> reader)
      throws IOException {
    if (!http.isOpen()) {
      connect(url);
    }
    http.setSocketTimeout(Timeout.ofMilliseconds(millis(request.timeout())));
    ClassicHttpRequest message = message(url, request);
    HttpCoreContext context = HttpCoreContext.create();
    ClassicHttpResponse response;
    try {
      response = new HttpRequestExecutor().execute(message, http, context);
    } catch (HttpException e) {
      throw (IOException) new ProtocolException(e.getMessage()).initCause(e);
    }
    InputStream body = body(response.getEntity());
    T result =
        reader.read(
            new HttpResponse<>(
                response.getCode(),
                Stream.of(response.getHeaders())
                    .map(header -> Map.entry(header.getName(), String.valueOf(header.getValue())))
                    .toList(),
                body));
    reusable =
        DefaultConnectionReuseStrategy.INSTANCE.keepAlive(message, response, context)
            && body.read() < 0;
    idleSinceNanos = System.nanoTime();
    return result;
  }

  /** Whether the last response was read to its end, and both sides keep the connection alive. */
  boolean isReusable() {
    return reusable;
  }

  /** Whether an idle connection can take another request. */
  boolean isStillOpen() {
    long idleNanos = System.nanoTime() - idleSinceNanos;
    try {
      return !socket.isClosed()
          && idleNanos < MAX_IDLE.toNanos()
          && (idleNanos < options.validateAfter().toNanos() || !http.isStale());
    } catch (IOException e) {
      return false;
    }
  }

  /** Closes the socket beneath any TLS, which unlike the one above never waits for a writer. */
  void close() {
    Closer.closeQuietly(socket);
  }

  private boolean isProxied() {
    return proxy.type() == Proxy.Type.HTTP;
  }

  private void connect(URL url) throws IOException {
    int port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
    int timeout = millis(options.connectTimeout());
    InetSocketAddress address;
    if (!isProxied()) {
      address = new InetSocketAddress(url.getHost(), port);
    } else if (secure) {
      address = InetSocketAddress.createUnresolved(url.getHost(), port);
    } else {
      InetSocketAddress unresolved = (InetSocketAddress) proxy.address();
      address = new InetSocketAddress(unresolved.getHostString(), unresolved.getPort());
    }
    try {
      socket.connect(address, timeout);
    } catch (SocketException | SocketTimeoutException e) {
      throw (IOException) new ConnectException(e.getMessage()).initCause(e);
    }
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(timeout);
    http.bind(secure ? handshake(url.getHost(), port) : socket);
  }

  private Socket handshake(String host, int port) throws IOException {
    SSLSocketFactory factory =
        options
            .tls()
            .map(SSLContext::getSocketFactory)
            .orElseGet(() -> (SSLSocketFactory) SSLSocketFactory.getDefault());
    SSLSocket tls = (SSLSocket) factory.createSocket(socket, host, port, true);
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    tls.setSSLParameters(parameters);
    tls.startHandshake();
    return tls;
  }

  private ClassicHttpRequest message(URL url, HttpRequest request) {
    String origin = isProxied() && !secure ? "http://" + authority(url) : "";
    String target = origin + (url.getPath().isEmpty() ? "/" : "") + url.getFile();
    ClassicHttpRequest message =
        new BasicClassicHttpRequest(request.method(), "/") {
          @Override
          public String getRequestUri() {
            return target;
          }
        };
    message.setHeader(HttpHeaders.HOST, authority(url));
    message.setHeader(HttpHeaders.USER_AGENT, "Cuboid");
    request.headers().forEach(message::setHeader);
    byte[] json = request.json();
    if (json != null) {
      message.setHeader(HttpHeaders.CONTENT_TYPE, "application/json");
      message.setEntity(new TimedEntity(json, request.timeout(), this::close));
    }
    if (json != null || request.method().equals("POST")) {
      message.setHeader(HttpHeaders.CONTENT_LENGTH, json == null ? 0 : json.length);
    }
    return message;
  }

  private static InputStream body(@Nullable HttpEntity entity) throws IOException {
    return new FilterInputStream(
        entity == null ? InputStream.nullInputStream() : entity.getContent()) {
      /** The library's stream would read to its end first, however long that takes. */
      @Override
      public void close() {}
    };
  }

  private static String authority(URL url) {
    return url.getPort() < 0 ? url.getHost() : url.getHost() + ":" + url.getPort();
  }

  private static int millis(Duration timeout) {
    return (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
  }
}
