package io.cuboid.spi.http;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.remote.Timeouts;
import io.cuboid.spi.remote.TrustedCertificates;
import io.cuboid.spi.source.SourceDefinition;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/**
 * An HTTP client whose threads can be ended. Java 17's has no {@code close}, but its selector
 * thread joins the group of the thread that builds it, and shuts the client down when interrupted.
 */
final class Transport implements AutoCloseable {
  private final ThreadGroup threads = new ThreadGroup("cuboid-http");
  private final ExecutorService executor = Executors.newCachedThreadPool(this::newThread);
  private final HttpClient client;

  Transport(SourceDefinition definition, Duration connectTimeout) {
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(connectTimeout)
            .executor(executor);
    definition
        .option("ca_certificate")
        .ifPresent(file -> builder.sslContext(trusting(definition, file)));
    client = CompletableFuture.supplyAsync(builder::build, executor).join();
  }

  /** Cancelling the result closes the connection, which tells the server to stop. */
  CompletableFuture<HttpResponse<byte[]>> send(HttpRequest request) {
    return client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
  }

  @Override
  public void close() {
    Thread[] running = new Thread[threads.activeCount()];
    int count = threads.enumerate(running);
    executor.shutdownNow();
    threads.interrupt();
    try {
      for (int index = 0; index < count; index++) {
        running[index].join(Timeouts.FAREWELL.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Thread newThread(Runnable work) {
    Thread thread = new Thread(threads, work, threads.getName());
    thread.setDaemon(true);
    return thread;
  }

  private static SSLContext trusting(SourceDefinition definition, String file) {
    try {
      return TrustedCertificates.in(definition.folder().resolve(file));
    } catch (IOException | GeneralSecurityException e) {
      throw SqlState.SOURCE_UNREACHABLE.error(
          "Source '" + definition.name() + "' cannot read its ca_certificate: " + e, e);
    }
  }
}
