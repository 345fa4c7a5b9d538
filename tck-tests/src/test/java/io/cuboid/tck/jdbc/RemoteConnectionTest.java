package io.cuboid.tck.jdbc;

import static io.cuboid.tck.jdbc.JdbcTest.fails;
import static io.cuboid.tck.jdbc.JdbcTest.first;
import static io.cuboid.tck.jdbc.StatementTest.ENDLESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.server.net.HttpLimits;
import io.cuboid.tck.sources.Proxy;
import io.cuboid.tck.sources.SelfSigned;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only a connection to a server can meet. */
@Timeout(120)
class RemoteConnectionTest {
  private static final String ENDLESS_ROWS = "SELECT a.n, b.n, c.n, d.n FROM n a, n b, n c, n d";
  private static final Duration LONG = Duration.ofMinutes(10);
  private static final Duration LEASE = Duration.ofSeconds(3);

  @TempDir Path folder;

  @BeforeEach
  void writeNumbers() throws IOException {
    StatementTest.writeNumbers(folder);
  }

  @Test
  void badUrlsAreRefusedWithoutRepeatingAPassword() throws IOException {
    try (Served server = Served.of(folder)) {
      for (String url :
          new String[] {
            "jdbc:cuboid://",
            "jdbc:cuboid://127.0.0.1:99999",
            server.url().replace("//", "//ann:hunter2@"),
            server.url() + "?memory_limit=1GB",
            server.url() + "?tls=perhaps",
            server.url() + "?connect_timeout=0",
            server.url() + "?pasword=hunter2",
            server.url() + "?ca_certificate=" + folder.resolve("missing.pem"),
          }) {
        assertThat(fails("22023", () -> DriverManager.getConnection(url)).getMessage())
            .doesNotContain("hunter2");
      }
    }
  }

  @Test
  void aServerThatNeverAnswersIsGivenUpOn() throws IOException {
    try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "jdbc:cuboid://127.0.0.1:" + mute.getLocalPort() + "?connect_timeout=1";

      assertThat(fails("08001", () -> DriverManager.getConnection(url)).getMessage())
          .contains("127.0.0.1:" + mute.getLocalPort(), "timed out");
    }
  }

  @Test
  void tlsChecksTheCertificateAndTheHostName(@TempDir Path keys) throws Exception {
    SelfSigned own = SelfSigned.in(keys);
    try (Served server = Served.of(folder, Optional.of(own.forServer()), HttpLimits.DEFAULT)) {
      String trusting = server.url() + "?ca_certificate=" + own.certificate();
      try (Connection connection = DriverManager.getConnection(trusting)) {
        Statement statement = connection.createStatement();
        statement.setQueryTimeout(1);
        fails("57014", () -> statement.executeQuery(ENDLESS));
        assertThat(count(connection)).isEqualTo(1_000);
      }

      fails("08001", () -> DriverManager.getConnection(server.url() + "?tls=true"));
      assertThat(
              fails(
                      "08001",
                      () -> DriverManager.getConnection(trusting.replace("127.0.0.1", "localhost")))
                  .getMessage())
          .contains("SSLHandshakeException");
      assertThat(fails("08001", () -> DriverManager.getConnection(server.url())).getMessage())
          .contains("tls=true");
    }
  }

  @Test
  void closingAResultFreesItsQuery() throws Exception {
    try (Served server = Served.of(folder);
        Connection connection = DriverManager.getConnection(server.url() + "/any_name")) {
      ResultSet result = first(connection.createStatement().executeQuery(ENDLESS_ROWS));
      server.awaitQueries(1);

      result.close();

      server.awaitQueries(0);
    }
  }

  @Test
  void aClientThatVanishesWhileItWaitsFreesItsQueryAtOnce() throws Exception {
    try (Served server = Served.of(folder, Optional.empty(), new HttpLimits(1, LONG, LONG, LONG));
        Proxy network = new Proxy(server.server().port());
        Connection connection = through(network)) {
      CompletableFuture<SQLException> query =
          CompletableFuture.supplyAsync(
              () -> fails("08006", () -> connection.createStatement().executeQuery(ENDLESS)));
      server.awaitQueries(1);
      assertThat(fails("53000", () -> DriverManager.getConnection(server.url())).getMessage())
          .contains("limit");

      network.close();

      server.awaitQueries(0);
      query.get();
      assertThat(connection.isClosed()).isTrue();
      DriverManager.getConnection(server.url()).close();
    }
  }

  @Test
  void aQuietClientKeepsItsResultAndOneThatVanishesLosesIt() throws Exception {
    try (Served server = Served.of(folder, Optional.empty(), new HttpLimits(2, LONG, LEASE, LONG));
        Proxy network = new Proxy(server.server().port());
        Connection quiet = DriverManager.getConnection(server.url());
        Connection vanishing = through(network)) {
      ResultSet kept = quiet.createStatement().executeQuery(ENDLESS_ROWS);
      vanishing.createStatement().executeQuery(ENDLESS_ROWS);
      server.awaitQueries(2);

      network.close();

      server.awaitQueries(1);
      for (int row = 0; row < 20_000; row++) {
        assertThat(kept.next()).isTrue();
      }
      assertThat(vanishing.isValid(5)).isFalse();
    }
  }

  @Test
  void aResultThatIsCutShortNeverLooksComplete() throws Exception {
    try (Served server = Served.of(folder);
        Proxy network = new Proxy(server.server().port());
        Connection connection = through(network)) {
      network.cutAfter(100_000);
      ResultSet result = connection.createStatement().executeQuery("SELECT a.n FROM n a, n b");

      fails("08006", () -> JdbcTest.read(result));
      fails("08003", () -> count(connection));
    }
  }

  @Test
  void theNetworkTimeoutEndsTheWaitForASilentServer() throws Exception {
    try (Served server = Served.of(folder);
        Proxy network = new Proxy(server.server().port());
        Connection connection = through(network)) {
      connection.setNetworkTimeout(Runnable::run, 300);
      network.stallAfter(0);

      fails("08006", () -> count(connection));
      assertThat(connection.isClosed()).isTrue();
    }
  }

  @Test
  void aServerThatStopsEndsItsClientsQueries() throws Exception {
    try (Served server = Served.of(folder);
        Connection connection = DriverManager.getConnection(server.url())) {
      CompletableFuture<SQLException> query =
          CompletableFuture.supplyAsync(
              () -> fails("", () -> connection.createStatement().executeQuery(ENDLESS)));
      server.awaitQueries(1);

      server.server().close();

      assertThat(query.get().getSQLState()).isIn("57014", "08006");
      server.awaitQueries(0);
    }
  }

  @Test
  void anOversizedStatementIsRefusedAndTheConnectionGoesOn() throws Exception {
    try (Served server = Served.of(folder);
        Connection connection = DriverManager.getConnection(server.url())) {
      PreparedStatement query = connection.prepareStatement("SELECT length(?)");
      query.setString(1, "x".repeat(32 << 20));

      assertThat(fails("54000", query::executeQuery).getMessage()).contains("32 MB");
      assertThat(count(connection)).isEqualTo(1_000);
    }
  }

  private static Connection through(Proxy network) throws SQLException {
    return DriverManager.getConnection("jdbc:cuboid://127.0.0.1:" + network.port());
  }

  private static int count(Connection connection) throws SQLException {
    return first(connection.createStatement().executeQuery("SELECT count(*) FROM n")).getInt(1);
  }
}
