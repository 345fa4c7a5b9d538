package io.cuboid.tck.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.server.Tls;
import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.tck.sources.SelfSigned;
import io.cuboid.tck.sources.Servers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real psql, with TLS and a password. */
@Tag("full")
class PsqlTest {
  private static PostgresServer server;
  private static String address;

  @BeforeAll
  static void start(@TempDir Path folder, @TempDir Path drops) throws Exception {
    Files.writeString(folder.resolve("stores.csv"), "id,city\n1,Oslo\n");
    Files.writeString(drops.resolve("returns.csv"), "id\n1\n");
    SelfSigned identity = SelfSigned.in(folder);
    server =
        new PostgresServer(
            folder,
            Optional.of(Tls.load(identity.certificate(), identity.key())),
            PostgresLimits.DEFAULT);
    server.execute(
        "CREATE SOURCE drops TYPE csv OPTIONS (path '" + drops + "')",
        "CREATE TABLE sales (id INT NOT NULL, price DECIMAL(8,2))",
        "CREATE VIEW cheap AS SELECT id FROM sales",
        "CREATE CUBE trade AS FACT f (FROM sales DIMENSIONS (id AS id) MEASURES (COUNT(*) AS n COMMENT 'Rows'))",
        "CREATE USER anna PASSWORD 'her-password' ADMIN");
    address =
        "postgresql://anna:her-password@127.0.0.1:%d/shop?sslmode=verify-full&sslrootcert=%s"
            .formatted(server.port(), identity.certificate());
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  /** The lines that some commands print, without headings. */
  private static List<String> psql(String... commands) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(Servers.psql().toString(), "-XAt", "-vON_ERROR_STOP=1", address);
    Stream.of(commands).forEach(command -> builder.command().add("--command=" + command));
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output.lines().toList();
  }

  @Test
  void itListsTheTablesOfEverySchema() throws Exception {
    assertThat(psql("\\dt"))
        .containsExactly(
            "drops|returns|table|cuboid",
            "files|stores|table|cuboid",
            "main|sales|table|cuboid",
            "main|trade|table|cuboid");
    assertThat(psql("\\dv")).containsExactly("main|cheap|view|cuboid");
    assertThat(psql("\\dt+ system.cubes")).singleElement().asString().startsWith("system|cubes|");
    assertThat(psql("\\dn"))
        .containsExactly("drops|cuboid", "files|cuboid", "main|cuboid", "system|cuboid");
    assertThat(psql("\\l")).singleElement().asString().startsWith("shop|cuboid|UTF8|");
    assertThat(psql("\\d", "\\dn+", "\\l+", "\\du", "\\df", "\\di"))
        .noneMatch(line -> line.contains("ERROR"));
  }

  @Test
  void itDescribesTablesViewsAndCubes() throws Exception {
    assertThat(psql("\\d sales")).containsExactly("id|integer||not null|", "price|numeric(8,2)|||");
    assertThat(psql("\\d drops.returns")).singleElement().asString().startsWith("id|");
    assertThat(psql("\\d+ trade").get(1)).startsWith("n|bigint|").endsWith("|Measure: Rows");
    assertThat(psql("\\t off", "\\a", "\\d+ cheap")).contains("SELECT id FROM sales");
  }

  @Test
  void itRunsStatements() throws Exception {
    assertThat(
            psql(
                "INSERT INTO sales VALUES (1, 2.5)",
                "SELECT id, price, TRUE, city FROM sales JOIN stores USING (id)"))
        .containsExactly("INSERT 0 1", "1|2.50|t|Oslo");
  }
}
