package io.cuboid.server.http;

import io.cuboid.database.session.Host;
import io.cuboid.server.api.JsonApi;
import io.cuboid.server.avatica.AvaticaHandler;
import io.cuboid.server.net.HttpLimits;
import io.cuboid.server.net.ProtocolServer;
import io.cuboid.server.net.SocketListener;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/** Serves HTTP, and drops the clients that exceed its {@link HttpLimits}. */
public final class HttpProtocolServer implements ProtocolServer {
  private static final Duration ROUND = Duration.ofMillis(250);
  private static final Duration LAST_REPLIES = Duration.ofSeconds(2);
  private static final Duration LAST_WORK = Duration.ofSeconds(10);

  private final Optional<SSLContext> tls;
  private final HttpLimits limits;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(HttpProtocolServer::newThread);
  private final ScheduledExecutorService watchdog =
      Executors.newSingleThreadScheduledExecutor(HttpProtocolServer::newThread);
  private final Set<HttpSocket> sockets = ConcurrentHashMap.newKeySet();
  private final AvaticaHandler avatica;
  private final JsonApi api;
  private final Routes routes;
  private final SocketListener listener;

  private HttpProtocolServer(
      Host host,
      InetSocketAddress address,
      Optional<SSLContext> tls,
      HttpLimits limits,
      Set<String> names)
      throws IOException {
    this.tls = tls;
    this.limits = limits;
    avatica = new AvaticaHandler(host, limits, workers);
    api = new JsonApi(host, tls.isPresent());
    routes = new Routes(host, avatica, new SameOriginPolicy(names, tls.isPresent()), api);
    listener = new SocketListener("cuboid-avatica", address, limits.sockets(), this::serve);
  }

  /** With {@code tls} it speaks nothing else. */
  public static HttpProtocolServer open(
      Host host, InetSocketAddress address, Optional<SSLContext> tls) throws IOException {
    return open(host, address, tls, HttpLimits.DEFAULT);
  }

  public static HttpProtocolServer open(
      Host host, InetSocketAddress address, Optional<SSLContext> tls, HttpLimits limits)
      throws IOException {
    return open(host, address, tls, limits, Set.of());
  }

  /** The page also answers to the host names in {@code names}. */
  public static HttpProtocolServer open(
      Host host,
      InetSocketAddress address,
      Optional<SSLContext> tls,
      HttpLimits limits,
      Set<String> names)
      throws IOException {
    HttpProtocolServer server = new HttpProtocolServer(host, address, tls, limits, names);
    server.listener.start();
    var unused =
        server.watchdog.scheduleWithFixedDelay(
            server::dropOverdue, 0, ROUND.toMillis(), TimeUnit.MILLISECONDS);
    return server;
  }

  private static Thread newThread(Runnable work) {
    return SocketListener.daemon("cuboid-avatica-worker", work);
  }

  @Override
  public int port() {
    return listener.port();
  }

  private void serve(Socket accepted) throws IOException {
    HttpSocket socket = new HttpSocket(accepted, limits.transfer(), workers);
    sockets.add(socket);
    try {
      socket.serve(tls, routes);
    } finally {
      sockets.remove(socket);
    }
  }

  private void dropOverdue() {
    try {
      sockets.forEach(HttpSocket::closeIfOverdue);
      avatica.closeSilentConnections();
    } catch (OutOfMemoryError e) {
      // A query has filled the heap for a moment, which must not end this scheduled task for good.
    }
  }

  /** A client whose statement it stops still gets the error. */
  @Override
  public void close() {
    listener.drain(Duration.ZERO);
    watchdog.shutdown();
    avatica.close();
    api.close();
    sockets.forEach(HttpSocket::readNoMore);
    listener.drain(LAST_REPLIES);
    listener.close();
    workers.shutdown();
    try {
      workers.awaitTermination(LAST_WORK.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
