package io.cuboid.tck.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Where a source's password is kept, and who may read a store. */
class SecretsTest {
  private static final Path RELEASED = Path.of("src/test/resources/format/v1-secrets");
  private static final String PASSWORD = "it's hush-hush";

  @TempDir Path path;
  private HttpServer server;
  private final List<String> logins = new CopyOnWriteArrayList<>();

  /** A server that notes each login and refuses it. */
  @BeforeEach
  void listen() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String basic = exchange.getRequestHeaders().getFirst("Authorization");
          logins.add(
              new String(Base64.getDecoder().decode(basic.substring("Basic ".length())), UTF_8));
          exchange.sendResponseHeaders(401, -1);
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aPasswordLiesInItsOwnFileForAsLongAsItsSourceHasIt() throws Exception {
    run(path, source(PASSWORD), "CREATE TABLE t (n INT)");
    assertThat(holders(path)).singleElement().asString().endsWith(".secret");
    assertLogsIn(path, PASSWORD);

    run(path, source("other"));
    assertThat(holders(path)).isEmpty();
    assertLogsIn(path, "other");
    run(path, "DROP SOURCE logs");
    assertThat(path.resolve(".cuboid")).isDirectoryNotContaining("glob:**.secret");
  }

  @Test
  void aBackupHasSecretsOnlyIfAskedTo() throws Exception {
    run(path, source(PASSWORD), "CREATE TABLE t AS SELECT 1 AS n", "BACKUP TO 'all' WITH SECRETS");
    assertLogsIn(path.resolve("all"), PASSWORD);

    try (Folder folder = new Folder(path);
        Statement statement = folder.connection.createStatement()) {
      statement.execute("BACKUP TO 'bare'");
      assertThat((Throwable) statement.getWarnings())
          .hasMessageContainingAll("source 'logs'", "WITH SECRETS");
    }
    Path bare = path.resolve("bare");
    assertThat(holders(bare)).isEmpty();
    run(
        bare,
        "INSERT INTO t VALUES (2)",
        "SHOW CREATE SOURCE logs",
        "SELECT * FROM information_schema.tables");
    logins.clear();
    Sql.assertFails("08001", "CREATE OR REPLACE SOURCE", () -> run(bare, "SHOW TABLES FROM logs"));
    assertThat(logins).isEmpty();
    run(bare, source(PASSWORD));
    assertLogsIn(bare, PASSWORD);
  }

  @Test
  void aDamagedSecretFailsOnlyItsSource() throws Exception {
    run(path, source(PASSWORD));
    Path file = holders(path).get(0);
    Files.writeString(file, Files.readString(file).replace("hush-", "rush-"));

    run(path, "CREATE TABLE t (n INT)");
    Sql.assertFails(
        "08001", file.getFileName() + " is damaged", () -> run(path, "SHOW TABLES FROM logs"));
    assertThat(logins).isEmpty();
  }

  @Test
  void aStoreOfFormat1KeepsItsPasswordAndMovesItOutOfTheRootAtTheFirstWrite() throws Exception {
    Folder.copyFiles(RELEASED, path.resolve(".cuboid"));
    Path root = path.resolve(".cuboid/root");
    String json =
        Files.readString(root)
            .split("\n", 2)[1]
            .replace(":9200", ":" + server.getAddress().getPort());
    CRC32C checksum = new CRC32C();
    checksum.update(json.getBytes(UTF_8));
    Files.writeString(root, "CUBOID-ROOT %08x\n%s".formatted(checksum.getValue(), json));

    assertLogsIn(path, PASSWORD);
    assertThat(holders(path)).containsExactly(root);
    run(path, "BACKUP TO 'bare'", "BACKUP TO 'all' WITH SECRETS");
    assertThat(holders(path.resolve("bare"))).isEmpty();
    assertLogsIn(path.resolve("all"), PASSWORD);

    run(path, "INSERT INTO t VALUES (2)");
    assertThat(holders(path)).singleElement().asString().endsWith(".secret");
    assertLogsIn(path, PASSWORD);
    try (Folder folder = new Folder(path)) {
      assertThat(folder.lines("SELECT n FROM t")).containsExactly("1", "2");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aNewStoreOrBackupIsItsOwnersAloneAndAnExistingFolderKeepsItsMode() throws Exception {
    Path shared = Files.createDirectory(path.resolve("shared"));
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxr-x"));
    run(
        path,
        source(PASSWORD),
        "CREATE TABLE t AS VALUES (1), (2), (3)",
        "BACKUP TO 'shared' WITH SECRETS",
        "BACKUP TO 'new'");

    assertThat(mode(path)).isEqualTo("rwxr-xr-x");
    assertThat(mode(shared)).isEqualTo("rwxrwxr-x");
    assertThat(mode(path.resolve("new"))).isEqualTo("rwx------");
    for (Path folder : List.of(path, shared, path.resolve("new"))) {
      assertThat(mode(folder.resolve(".cuboid"))).isEqualTo("rwx------");
      for (Path file : Folder.files(folder.resolve(".cuboid"))) {
        assertThat(mode(file)).as("%s", file).isEqualTo("rw-------");
      }
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aStoreThatOthersMayReadStaysSoButForItsSecrets() throws Exception {
    Path store = path.resolve(".cuboid");
    Folder.copyFiles(RELEASED, store);
    Files.setPosixFilePermissions(store, PosixFilePermissions.fromString("rwxr-xr-x"));
    run(path, "INSERT INTO t VALUES (2)");

    assertThat(mode(store)).isEqualTo("rwxr-xr-x");
    assertThat(mode(store.resolve("root")))
        .isEqualTo(mode(Files.createFile(path.resolve("by-the-umask"))));
    assertThat(mode(holders(path).get(0))).isEqualTo("rw-------");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theAuditIsItsOwnersAlone() throws Exception {
    run(path, "CREATE USER boss PASSWORD 'word' ADMIN");
    assertThat(mode(path.resolve(".cuboid/audit"))).isEqualTo("rwx------");
    assertThat(mode(path.resolve(".cuboid/audit/change.jsonl"))).isEqualTo("rw-------");
  }

  @Test
  @EnabledIfSystemProperty(named = "user.name", matches = "root")
  void whatTheSuperuserWritesBelongsToTheStoresOwner() throws Exception {
    Path store = Files.createDirectory(path.resolve(".cuboid"));
    Files.setAttribute(store, "unix:uid", 4321);
    Files.setAttribute(store, "unix:gid", 8765);
    run(
        path,
        source(PASSWORD),
        "CREATE TABLE t AS VALUES (1), (2), (3)",
        "CREATE USER boss PASSWORD 'word' ADMIN");

    try (Stream<Path> files = Files.walk(store)) {
      for (Path file : files.toList()) {
        assertThat(Files.readAttributes(file, "unix:uid,gid"))
            .as("%s", file)
            .isEqualTo(Map.of("uid", 4321, "gid", 8765));
      }
    }
  }

  private String source(String password) {
    return "CREATE OR REPLACE SOURCE logs TYPE elasticsearch OPTIONS (url 'http://127.0.0.1:%d', user 'bi', password '%s')"
        .formatted(server.getAddress().getPort(), password.replace("'", "''"));
  }

  private void assertLogsIn(Path folder, String password) {
    logins.clear();
    assertThatThrownBy(() -> run(folder, "SHOW TABLES FROM logs")).isInstanceOf(SQLException.class);
    assertThat(logins).containsOnly("bi:" + password);
  }

  private static void run(Path path, String... statements) throws SQLException {
    try (Folder folder = new Folder(path)) {
      folder.execute(statements);
    }
  }

  /** The store's files that have the password in them. */
  private static List<Path> holders(Path folder) throws IOException {
    List<Path> holders = new ArrayList<>();
    for (Path file : Folder.files(folder.resolve(".cuboid"))) {
      if (Files.readString(file, ISO_8859_1).contains("hush-hush")) {
        holders.add(file);
      }
    }
    return holders;
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }
}
