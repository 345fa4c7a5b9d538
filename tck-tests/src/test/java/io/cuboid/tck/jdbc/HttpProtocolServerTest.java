package io.cuboid.tck.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.server.net.HttpLimits;
import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The HTTP server as a client without a driver sees it. JSON is written here with single quotes.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpProtocolServerTest {
  private static final Duration LONG = Duration.ofMinutes(10);

  @TempDir Path folder;
  private Served server;

  @BeforeEach
  void serve() throws IOException {
    server = Served.of(folder);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void theHealthRouteNeedsNoLogin() throws Exception {
    createUsers();

    assertThat(exchange("GET /health HTTP/1.0\r\n\r\n"))
        .startsWith("HTTP/1.1 200")
        .endsWith("ok\n");
    assertThat(exchange("GET /other HTTP/1.0\r\n\r\n")).startsWith("HTTP/1.1 404");
  }

  @Test
  void nobodyUsesAnothersConnectionOrStatement() throws Exception {
    createUsers();
    String ann = logIn("a", "ann");
    String bob = logIn("b", "bob");
    post(ann, "{'request': 'createStatement', 'connectionId': 'a'}");
    post(
        ann,
        "{'request': 'prepareAndExecute', 'connectionId': 'a', 'statementId': 1,"
            + " 'sql': 'VALUES (41), (42)', 'maxRowsInFirstFrame': 1}");
    String fetch = "{'request': 'fetch', 'connectionId': 'a', 'statementId': 1, 'offset': 1}";

    for (String cookie : List.of(bob, "", "Cookie: cuboid_connection=a\r\n")) {
      assertThat(post(cookie, fetch)).contains("08003");
      assertThat(post(cookie, "{'request': 'closeConnection', 'connectionId': 'a'}"))
          .contains("08003");
    }
    assertThat(post(bob, fetch.replace("'a'", "'b'"))).contains("55000");
    assertThat(post(logIn("a", "bob"), fetch)).contains("55000");

    assertThat(post(ann, fetch)).contains("[[42]]");
  }

  @Test
  void aWebPageIsTurnedAway() throws IOException {
    assertThat(post("Origin: null\r\n", "{'request': 'openConnection', 'connectionId': 'a'}"))
        .startsWith("HTTP/1.1 403");
  }

  @Test
  void aMalformedRequestGetsItsCauseAndHarmsNoConnection() throws Exception {
    String cookie = logIn("a", "anyone");
    post(cookie, "{'request': 'createStatement', 'connectionId': 'a'}");
    String run =
        "{'request': 'prepareAndExecute', 'connectionId': 'a', 'statementId': 1, 'sql': 'SELECT ?', 'parameterValues': [%s]}";

    for (String body :
        List.of(
            "",
            "null",
            "[",
            "{} {}",
            "[".repeat(5_000),
            "{'offset': 'far'}",
            run.formatted("{'type': 'BLOB'}"))) {
      assertThat(post(cookie, body)).as(body).startsWith("HTTP/1.1 400").contains("22023");
    }
    for (String value :
        List.of(
            "{'value': 1}",
            "{'type': 'INTEGER', 'value': 3000000000}",
            "{'type': 'BOOLEAN', 'value': 'perhaps'}",
            "{'type': 'BYTE_STRING', 'value': '?'}",
            "{'type': 'NUMBER', 'value': 1e999999999}",
            "{'type': 'NUMBER', 'value': '" + "9".repeat(1 << 20) + "'}",
            "{'type': 'JAVA_SQL_DATE', 'value': 999999999999}",
            "{'type': 'JAVA_SQL_TIME', 'value': -1}",
            "{'type': 'JAVA_SQL_TIMESTAMP', 'value': 1e999999999}")) {
      assertThat(post(cookie, run.formatted(value))).contains("\"sqlState\":\"22");
    }
    assertThat(post(cookie, run.formatted("null"))).contains("07001");
    assertThat(post(cookie, "{'request': 'prepare', 'connectionId': 'a'}")).contains("no sql");
    assertThat(post(cookie, "{'request': 'dance', 'connectionId': 'a'}")).contains("0A000");
    assertThat(exchange("\0\1 nonsense\r\n\r\n")).startsWith("HTTP/1.1 400");

    assertThat(post(cookie, run.formatted("{'type': 'LONG', 'value': 7}"))).contains("[[7]]");
    assertThat(post(cookie, "{'request': 'fetch', 'connectionId': 'a', 'statementId': 1}"))
        .contains("at row 1");
  }

  @Test
  void anOversizedRequestIsRefusedUnread() throws IOException {
    String head = "POST / HTTP/1.1\r\n%sContent-Length: %d\r\n\r\n";

    assertThat(statusLine(head.formatted("", (64 << 10) + 1))).isEqualTo("HTTP/1.1 413");
    assertThat(statusLine(head.formatted(logIn("a", "anyone"), (32 << 20) + 1)))
        .isEqualTo("HTTP/1.1 413");
    assertThat(
            statusLine(
                "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n20000\r\n"
                    + " ".repeat(70_000)))
        .isEqualTo("HTTP/1.1 413");
    assertThat(statusLine("GET /health HTTP/1.1\r\n" + "Many: headers\r\n".repeat(65) + "\r\n"))
        .isEqualTo("HTTP/1.1 431");
  }

  @Test
  void aConnectionHasOnlySoManyStatements() throws Exception {
    String cookie = logIn("a", "anyone");
    String create = "{'request': 'createStatement', 'connectionId': 'a'}";
    for (int made = 0; made < 1_000; made++) {
      assertThat(post(cookie, create)).startsWith("HTTP/1.1 200");
    }

    assertThat(post(cookie, create)).contains("54000");
  }

  @Test
  void stalledSocketsAndIdleConnectionsAreDropped() throws Exception {
    Duration brief = Duration.ofSeconds(2);
    server.close();
    server = Served.of(folder, Optional.empty(), new HttpLimits(5, brief, LONG, brief));
    String idle = logIn("a", "anyone");
    List<Socket> stalled = new ArrayList<>();
    for (String start : List.of("", "POST / HT", "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{")) {
      stalled.add(send(start));
    }

    try (Connection other = DriverManager.getConnection(server.url());
        Socket trickle = send("GET /health HTTP/1.1\r\nSlow: ")) {
      try {
        while (true) {
          trickle.getOutputStream().write('.');
          Thread.sleep(100);
        }
      } catch (SocketException expected) {
        // The deadline is for the whole request, however steadily its bytes come.
      }
      for (Socket socket : stalled) {
        try (socket) {
          assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
      }
      Thread.sleep(500);
      assertThat(other.isValid(60)).isTrue();
    }
    assertThat(post(idle, "{'request': 'commit', 'connectionId': 'a'}")).contains("08003");
  }

  private void createUsers() throws Exception {
    Sql.inProcess(folder, "CREATE USER ann PASSWORD 'ann secret' ADMIN");
    try (Connection ann = DriverManager.getConnection(server.url(), "ann", "ann secret")) {
      ann.createStatement().execute("CREATE USER bob PASSWORD 'bob secret' ADMIN");
    }
  }

  /** The header that the connection's requests need. */
  private String logIn(String connectionId, String user) throws IOException {
    String reply =
        post(
            "",
            "{'request': 'openConnection', 'connectionId': '%s', 'info': {'user': '%s', 'password': '%2$s secret'}}"
                .formatted(connectionId, user));
    assertThat(reply).startsWith("HTTP/1.1 200");
    return reply.replaceFirst("(?s).*Set-(Cookie: [^;]*).*", "$1\r\n");
  }

  private String post(String headers, String json) throws IOException {
    return exchange(
        "POST / HTTP/1.0\r\n%sContent-Length: %d\r\n\r\n%s"
            .formatted(headers, json.length(), json.replace('\'', '"')));
  }

  private String exchange(String request) throws IOException {
    try (Socket socket = send(request)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private String statusLine(String request) throws IOException {
    try (Socket socket = send(request)) {
      return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
    }
  }

  private Socket send(String text) throws IOException {
    Socket socket = new Socket();
    socket.connect(Served.loopback(server.server().port()));
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }
}
