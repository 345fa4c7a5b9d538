package io.cuboid.http;

import io.cuboid.spi.error.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.ProxySelector;
import java.net.SocketException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.net.ssl.SSLContext;

/**
 * Sends requests to one server on the callers' threads, over as many keep-alive connections as
 * there are callers at once. Safe for any number of threads.
 *
 * <p>It never follows a redirect, and never sends a request twice, which could repeat a write.
 * Cancelling a request closes its socket, which also tells the server to stop. The JDK's two
 * clients do not serve here: both repeat some requests by themselves and keep threads that Java 17
 * has no call to end.
 */
public final class HttpClient implements AutoCloseable {
  private static final Set<String> SCHEMES = Set.of("http", "https");
  private static final int MAX_ONE_OFF_BODY_BYTES = 8 << 20;
  private static final Duration ONE_OFF_CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /**
   * How connections are made and reused.
   *
   * @param tls for an https URL; if empty, the JVM's default
   * @param validateAfter how long a connection may be idle before its next use first checks that
   *     the server has not closed it, which takes a millisecond
   */
  public record Options(
      Optional<SSLContext> tls,
      ProxySelector proxies,
      Duration connectTimeout,
      Duration validateAfter) {
    /** Goes through the JVM's HTTP proxy, if it has one, and checks every reused connection. */
    public Options(Optional<SSLContext> tls, Duration connectTimeout) {
      this(
          tls,
          Objects.requireNonNullElse(ProxySelector.getDefault(), ProxySelector.of(null)),
          connectTimeout,
          Duration.ZERO);
    }
  }

  /** Reads a response while its body arrives. It need not close the stream or reach its end. */
  public interface ResponseReader<T> {
    T read(HttpResponse<InputStream> response) throws IOException;
  }

  private final String baseUrl;
  private final Options options;
  private final Set<HttpConnection> open = ConcurrentHashMap.newKeySet();
  private final Deque<HttpConnection> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  /** Connects to nothing until the first request. */
  public HttpClient(String baseUrl, Options options) {
    this.baseUrl = baseUrl;
    this.options = options;
  }

  /** Sends one request over a connection of its own, and reads up to 8 MB of the body. */
  public static HttpResponse<byte[]> sendOnce(
      String baseUrl, HttpRequest request, Cancellation cancellation) throws IOException {
    Duration connectTimeout =
        request.timeout().compareTo(ONE_OFF_CONNECT_TIMEOUT) < 0
            ? request.timeout()
            : ONE_OFF_CONNECT_TIMEOUT;
    try (HttpClient client =
        new HttpClient(baseUrl, new Options(Optional.empty(), connectTimeout))) {
      return client.send(
          request.withHeader("Connection", "close"),
          cancellation,
          response -> response.withBody(response.body().readNBytes(MAX_ONE_OFF_BODY_BYTES)));
    }
  }

  /** Sends a request and reads the whole body. */
  public HttpResponse<byte[]> send(HttpRequest request, Cancellation cancellation)
      throws IOException {
    return send(
        request, cancellation, response -> response.withBody(response.body().readAllBytes()));
  }

  /**
   * Sends a request, and returns what {@code reader} makes of the response.
   *
   * @throws MalformedURLException whose message leaves out the URL, since that may be a secret
   * @throws java.net.ConnectException if no connection could be made to a known host
   * @throws java.net.SocketTimeoutException if the server stays silent past the request's timeout
   * @throws IOException also after a cancellation, which the caller should check for first
   */
  public <T> T send(HttpRequest request, Cancellation cancellation, ResponseReader<T> reader)
      throws IOException {
    URL url = parse(baseUrl + request.path());
    HttpConnection connection = acquire(url);
    boolean reusable = false;
    try (Cancellation.Registration unused = cancellation.whenCancelled(connection::close)) {
      T result = connection.exchange(url, request, reader);
      reusable = connection.isReusable();
      return result;
    } finally {
      // A cancel may still be about to close the socket, under whoever would take it next.
      if (reusable && !cancellation.isCancelled()) {
        idle.push(connection);
      } else {
        discard(connection);
      }
    }
  }

  /** Closes the connections that no request is using. The client stays usable. */
  public void closeIdleConnections() {
    for (HttpConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
      discard(connection);
    }
  }

  /** Closes every connection, so that running and later requests fail. */
  @Override
  public void close() {
    closed = true;
    open.forEach(this::discard);
  }

  static URL parse(String text) throws MalformedURLException {
    try {
      // A URL, unlike a URI, takes a host name with an underscore, as containers often have.
      URL url = URI.create(new URI(text).toASCIIString()).toURL();
      if (SCHEMES.contains(url.getProtocol())
          && !url.getHost().isEmpty()
          && url.getPort() <= 65_535) {
        return url;
      }
    } catch (URISyntaxException | MalformedURLException | IllegalArgumentException e) {
      // Its message would repeat the URL.
    }
    throw new MalformedURLException("the URL is not valid");
  }

  private HttpConnection acquire(URL url) throws IOException {
    for (HttpConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
      if (connection.isStillOpen()) {
        return connection;
      }
      discard(connection);
    }
    HttpConnection connection = new HttpConnection(url, options);
    open.add(connection);
    if (closed) {
      discard(connection);
      throw new SocketException("The connection is closed");
    }
    return connection;
  }

  private void discard(HttpConnection connection) {
    open.remove(connection);
    connection.close();
  }
}
