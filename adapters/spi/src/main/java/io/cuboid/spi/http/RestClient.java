package io.cuboid.spi.http;

import static java.util.stream.Collectors.joining;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.remote.Timeouts;
import io.cuboid.spi.source.SourceDefinition;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to the server that a source's options name: {@code url}, {@code user} and {@code
 * password} or {@code api_key}, and {@code ca_certificate}. A reply arrives whole, or is an error.
 */
public final class RestClient implements AutoCloseable {
  private static final int BUSY = 429;
  private static final List<Integer> BACK_OFF_MILLIS = List.of(50, 200, 800, 2000, 5000);

  private final SourceDefinition definition;
  private final String accept;
  private final Endpoint endpoint;
  private final Timeouts timeouts;
  private @Nullable Transport transport;
  private int requestsUnderWay;
  private boolean closed;

  private record Call(String method, String path, @Nullable String body, Duration timeout) {}

  /** Asks for replies of the media types {@code accept}. */
  public RestClient(SourceDefinition definition, String accept) {
    this.definition = definition;
    this.accept = accept;
    endpoint = new Endpoint(definition);
    timeouts = Timeouts.of(definition);
  }

  /** Asks for something that the server knows at once. */
  public HttpResponse<byte[]> lookUp(String path, Cancellation cancellation) {
    return call(new Call("GET", path, null, timeouts.lookup()), cancellation);
  }

  /** Sends a query, which must be safe to repeat. */
  public HttpResponse<byte[]> post(String path, @Nullable String json, Cancellation cancellation) {
    return call(new Call("POST", path, json, timeouts.query()), cancellation);
  }

  /** Frees something that the server also frees by itself in time, so a failure is no error. */
  public void release(String path, String json) {
    try {
      exchange(new Call("DELETE", path, json, Timeouts.FAREWELL), new Cancellation());
    } catch (CuboidException e) {
      // It expires.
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
    endIfUnused();
  }

  private HttpResponse<byte[]> call(Call call, Cancellation cancellation) {
    HttpResponse<byte[]> response = exchange(call, cancellation);
    for (int attempt = 0;
        response.statusCode() == BUSY && attempt < BACK_OFF_MILLIS.size();
        attempt++) {
      pause(BACK_OFF_MILLIS.get(attempt), cancellation);
      response = exchange(call, cancellation);
    }
    return response;
  }

  private HttpResponse<byte[]> exchange(Call call, Cancellation cancellation) {
    cancellation.check();
    HttpRequest request = request(call);
    Transport open = enter();
    try {
      return await(open.send(request), call.timeout(), cancellation);
    } finally {
      leave();
    }
  }

  private HttpRequest request(Call call) {
    HttpRequest.Builder request = endpoint.request(call.path()).header("Accept", accept);
    endpoint.authorization().ifPresent(login -> request.header("Authorization", login));
    if (call.body() == null) {
      return request.method(call.method(), HttpRequest.BodyPublishers.noBody()).build();
    }
    return request
        .header("Content-Type", "application/json")
        .method(call.method(), HttpRequest.BodyPublishers.ofString(call.body()))
        .build();
  }

  private <T> T await(CompletableFuture<T> reply, Duration timeout, Cancellation cancellation) {
    try (Cancellation.Registration unused = cancellation.whenCancelled(() -> reply.cancel(true))) {
      return reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      reply.cancel(true);
      throw failure("timed out; its option " + Timeouts.OPTION + " sets the wait");
    } catch (InterruptedException e) {
      reply.cancel(true);
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error("The thread was interrupted", e);
    } catch (ExecutionException | CancellationException e) {
      cancellation.check();
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      boolean unreached =
          cause instanceof ConnectException
              || cause instanceof HttpConnectTimeoutException
              || cause instanceof SSLException;
      throw unreached
          ? SqlState.SOURCE_UNREACHABLE.error(about("cannot be reached: " + cause), cause)
          : SqlState.SOURCE_FAILED.error(about("lost its connection: " + cause), cause);
    }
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

  private synchronized Transport enter() {
    if (transport == null) {
      transport = new Transport(definition, timeouts.lookup());
    }
    requestsUnderWay++;
    return transport;
  }

  private synchronized void leave() {
    requestsUnderWay--;
    endIfUnused();
  }

  private synchronized void endIfUnused() {
    if (closed && requestsUnderWay == 0 && transport != null) {
      transport.close();
      transport = null;
    }
  }

  private String about(String problem) {
    return "Source '" + definition.name() + "' " + problem;
  }
}
