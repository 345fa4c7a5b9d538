package io.cuboid.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.remote.Timeouts;
import io.cuboid.spi.source.SourceDefinition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to the server that a source's options name: {@code url}, {@code user} and {@code
 * password} or {@code api_key}, and {@code ca_certificate}. A reply arrives whole, or is an error.
 */
public final class RestClient implements AutoCloseable {
  private static final int TOO_MANY_REQUESTS = 429;
  private static final List<Integer> BACK_OFF_MILLIS = List.of(50, 200, 800, 2000, 5000);

  private final SourceDefinition definition;
  private final String accept;
  private final Endpoint endpoint;
  private final Timeouts timeouts;
  private @Nullable HttpClient client;
  private volatile boolean closed;

  /** Asks for replies of the media types {@code accept}. */
  public RestClient(SourceDefinition definition, String accept) {
    this.definition = definition;
    this.accept = accept;
    endpoint = new Endpoint(definition);
    timeouts = Timeouts.of(definition);
  }

  /** Asks for something that the server knows at once. */
  public HttpResponse<byte[]> lookUp(String path, Cancellation cancellation) {
    return call(request("GET", path, null, timeouts.lookup()), cancellation);
  }

  /** Sends a query, which must be safe to repeat. */
  public HttpResponse<byte[]> post(String path, @Nullable String json, Cancellation cancellation) {
    return call(request("POST", path, json, timeouts.query()), cancellation);
  }

  /** Frees something that the server also frees by itself in time, so a failure is no error. */
  public void release(String path, String json) {
    try {
      exchange(request("DELETE", path, json, Timeouts.CLEANUP), new Cancellation());
    } catch (CuboidException e) {
      // The server lets it expire.
    }
  }

  /** An error as the rest of a sentence that starts with the source. */
  public CuboidException failure(String problem) {
    return SqlState.SOURCE_FAILED.error(about(problem));
  }

  /** The error for a status other than 200, with the reasons that the server gave. */
  public CuboidException rejection(int status, Stream<String> reasons) {
    String because =
        reasons
            .filter(reason -> !reason.isEmpty())
            .distinct()
            .limit(3)
            .map(reason -> ": " + reason)
            .collect(joining());
    return status == HttpURLConnection.HTTP_UNAUTHORIZED
        ? SqlState.LOGIN_REFUSED.error(about("refused the login" + because))
        : failure("answered HTTP " + status + because);
  }

  /** Lets running queries finish, since a source is also closed when it is replaced. */
  @Override
  public synchronized void close() {
    closed = true;
    if (client != null) {
      client.closeIdleConnections();
    }
  }

  private HttpResponse<byte[]> call(HttpRequest request, Cancellation cancellation) {
    if (Thread.currentThread().isInterrupted()) {
      throw SqlState.CANCELLED.error("The thread was interrupted");
    }
    HttpResponse<byte[]> response = exchange(request, cancellation);
    for (int attempt = 0;
        response.status() == TOO_MANY_REQUESTS && attempt < BACK_OFF_MILLIS.size();
        attempt++) {
      pause(BACK_OFF_MILLIS.get(attempt), cancellation);
      response = exchange(request, cancellation);
    }
    return response;
  }

  private HttpResponse<byte[]> exchange(HttpRequest request, Cancellation cancellation) {
    cancellation.check();

    HttpClient http = client();
    long deadline = System.nanoTime() + request.timeout().toNanos();
    try {
      return http.send(request, cancellation, response -> readBefore(deadline, response));
    } catch (IOException e) {
      cancellation.check();
      throw explain(e);
    } finally {
      if (closed) {
        http.closeIdleConnections();
      }
    }
  }

  private HttpRequest request(String method, String path, @Nullable String json, Duration timeout) {
    HttpRequest request =
        new HttpRequest(method, path, json == null ? null : json.getBytes(UTF_8), timeout)
            .withHeader("Accept", accept);
    return endpoint
        .authorization()
        .map(login -> request.withHeader("Authorization", login))
        .orElse(request);
  }

  /** The source's timeout bounds a whole request, and the client's only each silence within it. */
  private static HttpResponse<byte[]> readBefore(
      long deadlineNanos, HttpResponse<InputStream> response) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] buffer = new byte[16 << 10];
    for (int count = response.body().read(buffer);
        count >= 0;
        count = response.body().read(buffer)) {
      if (System.nanoTime() - deadlineNanos > 0) {
        throw new SocketTimeoutException();
      }
      body.write(buffer, 0, count);
    }
    return response.withBody(body.toByteArray());
  }

  private CuboidException explain(IOException e) {
    if (e instanceof SocketTimeoutException) {
      return failure("timed out; its option " + Timeouts.OPTION + " sets the wait");
    } else if (e instanceof MalformedURLException) {
      return endpoint.badUrl();
    } else if (e instanceof UnknownHostException) {
      // Its message is the host's name.
      return SqlState.SOURCE_UNREACHABLE.error(about("cannot be reached: its host is unknown"));
    }
    return e instanceof ConnectException || e instanceof SSLException
        ? SqlState.SOURCE_UNREACHABLE.error(about("cannot be reached: " + e), e)
        : SqlState.SOURCE_FAILED.error(about("lost its connection: " + e), e);
  }

  private void pause(int millis, Cancellation cancellation) {
    CountDownLatch woken = new CountDownLatch(1);
    try (Cancellation.Registration unused = cancellation.whenCancelled(woken::countDown)) {
      if (woken.await(millis, TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error("The thread was interrupted", e);
    }
  }

  /** Made at the first request, since defining a source reads no variable and no file. */
  private synchronized HttpClient client() {
    if (client == null) {
      client =
          new HttpClient(endpoint.url(), new HttpClient.Options(endpoint.tls(), timeouts.lookup()));
    }
    return client;
  }

  private String about(String problem) {
    return "Source '" + definition.name() + "' " + problem;
  }
}
