package io.cuboid.server;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Settings;
import io.cuboid.server.http.HttpProtocolServer;
import io.cuboid.server.net.HttpLimits;
import io.cuboid.server.net.ProtocolServer;
import io.cuboid.server.net.SocketListener;
import io.cuboid.server.postgres.PostgresProtocolServer;
import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;

/** Serves a database over its protocols, and keeps its rollups and wide tables current. */
public final class Server implements AutoCloseable {
  private static final int REFRESH_CHECK_SECONDS = 1;
  private static final int SECONDS_TO_STOP = 10;

  private final Host host;
  private final Map<Protocol, ProtocolServer> servers = new EnumMap<>(Protocol.class);
  private final Cancellation stopping = new Cancellation();
  private final ScheduledExecutorService refresher =
      Executors.newScheduledThreadPool(2, work -> SocketListener.daemon("cuboid-refresh", work));

  /** The protocols, each of which has a port of its own. */
  public enum Protocol {
    HTTP,
    POSTGRES
  }

  /**
   * How to serve.
   *
   * @param ports of the protocols to serve; with 0 the system chooses one
   * @param maxQueries that run at once; others wait for their turn
   * @param pageHosts the names under which browsers reach the page, besides localhost
   * @param plainText whether to listen past loopback without TLS
   */
  public record Options(
      InetAddress address,
      Map<Protocol, Integer> ports,
      Optional<SSLContext> tls,
      int maxQueries,
      Set<String> pageHosts,
      boolean plainText) {
    public Options(
        InetAddress address,
        Map<Protocol, Integer> ports,
        Optional<SSLContext> tls,
        int maxQueries) {
      this(address, ports, tls, maxQueries, Set.of());
    }

    public Options(
        InetAddress address,
        Map<Protocol, Integer> ports,
        Optional<SSLContext> tls,
        int maxQueries,
        Set<String> pageHosts) {
      this(address, ports, tls, maxQueries, pageHosts, false);
    }
  }

  private Server(Host host) {
    this.host = host;
  }

  /** Returns once every port listens. {@code log} is told of each refresh that fails. */
  public static Server start(Path folder, Settings settings, Options options, Consumer<String> log)
      throws IOException {
    Server server = new Server(Host.open(folder, settings, options.maxQueries()));
    try {
      server.open(options, log);
      return server;
    } catch (IOException | RuntimeException e) {
      server.close();
      throw e;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
  private void open(Options options, Consumer<String> log) throws IOException {
    if (!options.address().isLoopbackAddress()) {
      prepareForNetwork(options);
    }
    for (Map.Entry<Protocol, Integer> port : options.ports().entrySet()) {
      InetSocketAddress address = new InetSocketAddress(options.address(), port.getValue());
      servers.put(
          port.getKey(),
          switch (port.getKey()) {
            case HTTP ->
                HttpProtocolServer.open(
                    host, address, options.tls(), HttpLimits.DEFAULT, options.pageHosts());
            case POSTGRES ->
                PostgresProtocolServer.open(host, address, options.tls(), PostgresLimits.DEFAULT);
          });
    }
    refresher.scheduleWithFixedDelay(
        () -> refresh(log), 0, REFRESH_CHECK_SECONDS, TimeUnit.SECONDS);
    // On a thread of its own, since a refresh may take long.
    refresher.scheduleWithFixedDelay(
        this::stopEndedLogins, 0, REFRESH_CHECK_SECONDS, TimeUnit.SECONDS);
  }

  private void prepareForNetwork(Options options) {
    if (!host.needsLogin()) {
      throw SqlState.WRONG_STATE.error(
          "Until an admin exists anyone can connect, so the server listens only on loopback."
              + " First run: CREATE USER admin PASSWORD '...' ADMIN");
    }
    if (options.tls().isEmpty() && !options.plainText()) {
      throw SqlState.WRONG_STATE.error(
          "Without TLS the network could read passwords and data. Give --tls-certificate and --tls-key,"
              + " or --no-tls where the network is protected in another way");
    }
    host.refuseGuests();
  }

  public int port(Protocol protocol) {
    return Objects.requireNonNull(servers.get(protocol), "That protocol is not served").port();
  }

  private void stopEndedLogins() {
    try {
      host.stopEndedLogins();
    } catch (RuntimeException | OutOfMemoryError e) {
      // The next round tries again, and the refresh reports a store that cannot be read.
    }
  }

  /** Catches every failure, since a scheduled task that throws is never run again. */
  private void refresh(Consumer<String> log) {
    List<String> failures;
    try {
      host.resumeWideTables();
      failures = host.refreshDueRollups(stopping);
    } catch (RuntimeException | OutOfMemoryError e) {
      failures = List.of("The rollups and wide tables were not looked after: " + e);
    }
    if (!stopping.isCancelled()) {
      failures.forEach(log);
    }
  }

  /** Cancels what runs, tells the clients, and closes the database. No write is left half done. */
  @Override
  public void close() {
    stopping.cancel("The server is stopping");
    refresher.shutdown();
    try (host) {
      servers.values().forEach(ProtocolServer::close);
      refresher.awaitTermination(SECONDS_TO_STOP, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
