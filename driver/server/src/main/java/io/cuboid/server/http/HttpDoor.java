package io.cuboid.server.http;

import io.cuboid.database.session.Host;
import io.cuboid.server.Door;
import io.cuboid.server.Listener;
import io.cuboid.server.api.Api;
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

/** Listens for HTTP, and drops the clients that overstay its {@link HttpLimits}. */
public final class HttpDoor implements Door {
  private static final Duration ROUND = Duration.ofMillis(250);
  private static final Duration LAST_REPLIES = Duration.ofSeconds(2);
  private static final Duration LAST_WORK = Duration.ofSeconds(10);

  private final Optional<SSLContext> tls;
  private final HttpLimits limits;
  private final ExecutorService workers = Executors.newCachedThreadPool(HttpDoor::newThread);
  private final ScheduledExecutorService patrol =
      Executors.newSingleThreadScheduledExecutor(HttpDoor::newThread);
  private final Set<HttpSocket> sockets = ConcurrentHashMap.newKeySet();
  private final Connections connections;
  private final Api api;
  private final Routes routes;
  private final Listener listener;

  private HttpDoor(
      Host host,
      InetSocketAddress address,
      Optional<SSLContext> tls,
      HttpLimits limits,
      Set<String> names)
      throws IOException {
    this.tls = tls;
    this.limits = limits;
    connections = new Connections(host, limits, workers);
    api = new Api(host, tls.isPresent());
    routes = new Routes(host, connections, new Site(names, tls.isPresent()), api);
    listener = new Listener("cuboid-avatica", address, limits.sockets(), this::serve);
  }

  /** With {@code tls} it speaks nothing else. */
  public static HttpDoor open(Host host, InetSocketAddress address, Optional<SSLContext> tls)
      throws IOException {
    return open(host, address, tls, HttpLimits.DEFAULT);
  }

  public static HttpDoor open(
      Host host, InetSocketAddress address, Optional<SSLContext> tls, HttpLimits limits)
      throws IOException {
    return open(host, address, tls, limits, Set.of());
  }

  /** The page also answers to the host names in {@code names}. */
  public static HttpDoor open(
      Host host,
      InetSocketAddress address,
      Optional<SSLContext> tls,
      HttpLimits limits,
      Set<String> names)
      throws IOException {
    HttpDoor door = new HttpDoor(host, address, tls, limits, names);
    door.listener.start();
    var unused =
        door.patrol.scheduleWithFixedDelay(
            door::dropOverdue, 0, ROUND.toMillis(), TimeUnit.MILLISECONDS);
    return door;
  }

  private static Thread newThread(Runnable work) {
    return Listener.daemon("cuboid-avatica-worker", work);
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
      connections.closeSilent();
    } catch (OutOfMemoryError e) {
      // A query has filled the heap for a moment, which must not end the rounds for good.
    }
  }

  /** A client whose statement it stops is still told so. */
  @Override
  public void close() {
    listener.drain(Duration.ZERO);
    patrol.shutdown();
    connections.close();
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
