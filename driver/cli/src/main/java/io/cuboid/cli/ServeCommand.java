package io.cuboid.cli;

import io.cuboid.database.session.Settings;
import io.cuboid.server.Server;
import io.cuboid.server.Tls;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code serve}: offers a database to other processes until this one is told to stop. */
@Command(
    name = "serve",
    description = "Serve a database to browsers and BI tools.",
    sortOptions = false)
final class ServeCommand implements Callable<Integer> {
  private static final int LAST_PORT = 65_535;
  private static final int CLOSED = -1;

  private final StandardStreams terminal;

  @Parameters(paramLabel = "DIR", description = "The database's folder.")
  Path folder = Path.of("");

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Listen here (default: 127.0.0.1). Any but loopback needs an admin and TLS.")
  InetAddress address = InetAddress.getLoopbackAddress();

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "For the page and jdbc:cuboid:// (default: 8765). 0 is any free port, -1 none.")
  int httpPort = 8765;

  @Option(
      names = "--pg-port",
      paramLabel = "PORT",
      description = "For the PostgreSQL protocol (default: 5433). 0 is any free port, -1 none.")
  int postgresPort = 5433;

  @Option(
      names = "--page-host",
      paramLabel = "NAME",
      description = "A name by which browsers reach the page, besides localhost and addresses.")
  Set<String> pageHosts = new HashSet<>();

  @Option(
      names = "--tls-certificate",
      paramLabel = "FILE",
      description = "Take only TLS, with this PEM certificate chain.")
  @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's PEM key.")
  @Nullable Path key;

  @Option(
      names = "--no-tls",
      description = "Listen past loopback in plain text, as behind a proxy that does TLS.")
  boolean plainText;

  @Option(
      names = "--max-queries",
      paramLabel = "N",
      description = "Run so many statements at once; others wait (default: 4 a core, at least 16).")
  int maxQueries = Math.max(16, 4 * Runtime.getRuntime().availableProcessors());

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Set threads, memory_limit, temp_directory, read_only or create.")
  Map<String, String> properties = new LinkedHashMap<>();

  ServeCommand(StandardStreams terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<Server.Protocol, Integer> ports = new EnumMap<>(Server.Protocol.class);
    ports.put(Server.Protocol.HTTP, httpPort);
    ports.put(Server.Protocol.POSTGRES, postgresPort);
    ports.values().removeIf(port -> port == CLOSED);
    if (ports.isEmpty() || ports.values().stream().anyMatch(port -> port < 0 || port > LAST_PORT)) {
      return misused(
          "A port is from 0 to "
              + LAST_PORT
              + ", or -1 to turn its protocol off; at least one must be on");
    }
    if ((certificate == null) != (key == null)) {
      return misused("Give both --tls-certificate and --tls-key");
    }
    if (maxQueries < 1) {
      return misused("--max-queries must be at least 1");
    }
    try {
      Optional<SSLContext> tls =
          certificate == null || key == null
              ? Optional.empty()
              : Optional.of(Tls.load(certificate, key));
      serve(new Server.Options(address, ports, tls, maxQueries, pageHosts, plainText));
      return ExitCode.OK;
    } catch (CuboidException e) {
      terminal.say("Error " + e.state().code() + ": " + e.getMessage());
      return e.state() == SqlState.BAD_ARGUMENT ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }
  }

  private int misused(String message) {
    terminal.say(message);
    return ExitCode.USAGE;
  }

  private void serve(Server.Options options) throws IOException, InterruptedException {
    Server server = Server.start(folder, Settings.of(properties, Map.of()), options, terminal::say);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server), "cuboid-stop"));
    String host = address.getHostAddress().replaceFirst(".*:.*", "[$0]");
    for (Server.Protocol protocol : options.ports().keySet()) {
      String place = host + ":" + server.port(protocol);
      terminal.say(
          switch (protocol) {
            case HTTP ->
                "Listening on jdbc:cuboid://"
                    + place
                    + (options.tls().isPresent() ? "?tls=true" : "");
            case POSTGRES -> "Listening on postgresql://" + place + "/cuboid";
          });
    }
    if (options.ports().containsKey(Server.Protocol.HTTP)) {
      terminal.say(
          "The page is at %s://%s:%s/"
              .formatted(
                  options.tls().isPresent() ? "https" : "http",
                  address.isAnyLocalAddress() ? "localhost" : host,
                  server.port(Server.Protocol.HTTP)));
    }

    new CountDownLatch(1).await();
  }

  /**
   * Being told to stop is how a server ends well, but the JVM would exit with the signal's code.
   */
  private void stop(Server server) {
    server.close();
    terminal.say("Stopped");
    Runtime.getRuntime().halt(ExitCode.OK);
  }
}
