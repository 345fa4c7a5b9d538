package io.cuboid.tck.access;

import static io.cuboid.tck.access.Shop.outcome;
import static io.cuboid.tck.access.Shop.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.database.session.Host;
import io.cuboid.database.session.Settings;
import io.cuboid.server.Server;
import io.cuboid.tck.access.Protocols.Protocol;
import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Any local account can connect to such a server, so its clients get only the folder. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Links need a privilege there")
class ServerWithoutUsersTest {
  private static final String REFUSED =
      """
      SELECT * FROM read_csv('OUT/secret.csv')
      SELECT * FROM read_csv('OUT/missing.csv')
      SELECT * FROM read_csv('../out/secret.csv')
      SELECT * FROM read_csv('../out/*.csv')
      SELECT * FROM read_csv('../out/{secret}.csv')
      SELECT * FROM read_csv('link.csv')
      SELECT * FROM read_csv('door/secret.csv')
      SELECT * FROM read_csv('door/*')
      SELECT * FROM read_csv('.cuboid/root')
      SELECT * FROM read_csv('.cuboid/*')
      SELECT * FROM read_csv('.env')
      DESCRIBE SELECT * FROM read_csv('OUT/secret.csv')
      CREATE VIEW v AS SELECT * FROM read_csv('OUT/secret.csv')
      SELECT * FROM native('drops', 'SELECT 1')
      COPY (SELECT 1) TO 'OUT/secret.csv'
      COPY (SELECT 1) TO '../out/new.csv'
      COPY (SELECT 1) TO 'door/new.csv'
      COPY (SELECT 1) TO 'door/../new.csv'
      COPY (SELECT 1) TO 'link.csv'
      COPY (SELECT 1) TO 'dangling.csv'
      COPY (SELECT 1) TO '.env'
      BACKUP TO 'OUT/copy'
      BACKUP TO 'door/copy'
      BACKUP TO 'missing/../../out/copy'
      CREATE SOURCE s TYPE csv OPTIONS (path 'OUT')
      CREATE SOURCE s TYPE csv OPTIONS (path 'door')
      CREATE SOURCE s TYPE csv OPTIONS (path '.', delimiter '${PATH}')
      CREATE SOURCE s TYPE mysql OPTIONS (url 'jdbc:mysql://127.0.0.1:1/shop')
      CREATE SOURCE s TYPE jdbc OPTIONS (url 'jdbc:none:x', driver 'none.Driver')
      CREATE WIDE TABLE w PARTITION BY n OPTIONS (webhook 'http://127.0.0.1:1/') AS SELECT n FROM t
      START WIDE TABLE w ON FLINK 'http://127.0.0.1:1' INTO drops.w
      CREATE USER me PASSWORD 'mine' ADMIN
      CREATE POLICY p ON t TO PUBLIC USING (TRUE)
      """;

  @TempDir Path root;
  private Path folder;
  private Path outside;
  private Protocols server;

  @BeforeEach
  void serve() throws IOException, SQLException {
    folder = Files.createDirectory(root.resolve("db"));
    outside = Files.createDirectory(root.resolve("out"));
    Files.writeString(outside.resolve("secret.csv"), "hidden\n77\n");
    Files.writeString(folder.resolve("open.csv"), "n\n1\n");
    Files.writeString(folder.resolve(".env"), "hidden\n77\n");
    Files.createSymbolicLink(folder.resolve("link.csv"), outside.resolve("secret.csv"));
    Files.createSymbolicLink(folder.resolve("dangling.csv"), outside.resolve("new.csv"));
    Files.createSymbolicLink(folder.resolve("door"), outside);
    Sql.inProcess(
        folder,
        "CREATE TABLE t AS SELECT 1 AS n",
        "CREATE SOURCE drops TYPE csv OPTIONS (path '../out')",
        "CREATE VIEW offered AS SELECT * FROM read_csv('../out/secret.csv')");
    server = new Protocols(folder, 4);
  }

  @AfterEach
  void stop() throws SQLException {
    server.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"AVATICA", "POSTGRES"})
  void nothingOutsideTheFolderIsReached(Protocol protocol) throws IOException, SQLException {
    Connection client = server.connect(protocol, "anyone");
    for (String sql : REFUSED.replace("OUT", outside.toString()).lines().toList()) {
      assertThat(outcome(client, sql)).as(sql).startsWith("42501").contains("sql command");
    }
    assertThat(outcome(client, "SELECT * FROM link")).startsWith("42P01");
    assertThat(outcome(client, "SELECT * FROM read_csv('**/*.csv')")).isEqualTo("1");
    assertThat(outcome(client, "SELECT table_name FROM system.files WHERE table_schema = 'files'"))
        .isEqualTo("open");
    try (Stream<Path> files = Files.list(outside)) {
      assertThat(files).containsExactly(outside.resolve("secret.csv"));
    }
    assertThat(outside.resolve("secret.csv")).hasContent("hidden\n77\n");
  }

  @Test
  void whatAClientDefinesStaysConfined() throws SQLException {
    Connection client = server.connect(Protocol.AVATICA, "anyone");
    run(
        client,
        "CREATE SOURCE here TYPE csv OPTIONS (path '.')",
        "SET SESSION path = 'open.csv'",
        "CREATE VIEW chosen AS SELECT * FROM read_csv(SESSION_VALUE('path'))",
        "SET SESSION path = '../out/secret.csv'");
    assertThat(outcome(client, "SELECT * FROM chosen")).startsWith("42501");
    assertThat(outcome(client, "SELECT * FROM here.link")).startsWith("42P01");
  }

  @Test
  void theFolderAndWhatItsOwnerDefinedAreOffered() throws SQLException {
    Connection client = server.connect(Protocol.POSTGRES, "anyone");
    run(client, "COPY t TO 'copy.csv'", "BACKUP TO 'backups/one'");
    assertThat(outcome(client, "SELECT * FROM files.copy, drops.secret, offered"))
        .isEqualTo("1 77 77");
    assertThat(outcome(server.connect(Protocol.IN_PROCESS, "owner"), "SELECT * FROM link"))
        .isEqualTo("77");

    Sql.inProcess(folder, "CREATE USER boss PASSWORD 'boss word' ADMIN");
    assertThat(
            outcome(
                server.connect(Protocol.POSTGRES, "boss"),
                "SELECT * FROM link, read_csv('door/*.csv')"))
        .isEqualTo("77 77");
  }

  /** No port is opened, so nothing listens at the address. */
  @Test
  void pastLoopbackAServerNeedsTlsUnlessToldOtherwise() throws IOException, SQLException {
    Sql.inProcess(folder, "CREATE USER boss PASSWORD 'boss word' ADMIN");
    InetAddress any = InetAddress.getByAddress(new byte[4]);
    Settings settings = Settings.of(Map.of(), Map.of());
    assertThatThrownBy(
            () ->
                Server.start(
                    folder,
                    settings,
                    new Server.Options(any, Map.of(), Optional.empty(), 1),
                    line -> {}))
        .hasMessageContaining("--no-tls");
    Server.start(
            folder,
            settings,
            new Server.Options(any, Map.of(), Optional.empty(), 1, Set.of(), true),
            line -> {})
        .close();
  }

  @Test
  void aServerOnANetworkNeverTakesClientsWithoutALogin() {
    try (Host host = Host.open(folder, Settings.of(Map.of(), Map.of()), 1)) {
      host.refuseGuests();
      assertThatThrownBy(() -> host.connect("anyone", "", "test")).hasMessageContaining("no users");
    }
  }
}
