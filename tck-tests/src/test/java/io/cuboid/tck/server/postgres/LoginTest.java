package io.cuboid.tck.server.postgres;

import static io.cuboid.tck.database.Sql.assertFails;
import static io.cuboid.tck.database.Sql.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.cuboid.server.Tls;
import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.tck.sources.SelfSigned;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Passwords, TLS, and what a user sees once logged in. */
@Timeout(120)
class LoginTest {
  @TempDir Path folder;

  @Test
  void fromTheFirstUserOnAPasswordIsNeeded() throws Exception {
    try (PostgresServer server = new PostgresServer(folder)) {
      // Clients normalise the ligature before they stretch the password.
      String password = "\ufb01ve-sécrets";
      server.execute("CREATE USER anna PASSWORD '" + password + "' ADMIN");

      try (Connection anna = server.connect("password=" + URLEncoder.encode(password, UTF_8))) {
        assertThat(rows(anna, "SELECT current_user")).containsExactly("anna");
      }
      SQLException wrong = assertThrows(SQLException.class, () -> server.connect("password=x"));
      assertFails("28000", wrong.getMessage(), () -> server.connect("user=nobody", "password=x"));
      assertThat(wrong.getSQLState()).isEqualTo("28000");

      try (Wire client = new Wire(server).first(Wire.VERSION, "user", "anna", "")) {
        assertThat(client.next()).isEqualTo("R 10 SCRAM-SHA-256");
        assertThat(client.query("SELECT 1").get(0)).startsWith("E 08P01");
      }
    }
  }

  @Test
  void withACertificateOnlyTlsIsTaken(@TempDir Path keys) throws Exception {
    SelfSigned identity = SelfSigned.in(keys);
    Optional<SSLContext> tls = Optional.of(Tls.load(identity.certificate(), identity.key()));
    try (PostgresServer server = new PostgresServer(folder, tls, PostgresLimits.DEFAULT)) {
      server.execute("CREATE USER anna PASSWORD 'her-secret' ADMIN");
      String root = "sslrootcert=" + identity.certificate();

      try (Connection anna = server.connect("password=her-secret", "sslmode=verify-full", root)) {
        assertThat(rows(anna, "SELECT * FROM generate_series(1, 20000)")).hasSize(20_000);
      }
      assertFails(
          "28000", "only TLS", () -> server.connect("password=her-secret", "sslmode=disable"));
    }

    SelfSigned other = SelfSigned.in(folder);
    assertThatThrownBy(() -> Tls.load(identity.certificate(), other.key()))
        .hasMessageContaining("is not the certificate's");
    assertThatThrownBy(() -> Tls.load(identity.certificate(), identity.certificate()))
        .hasMessageContaining("no BEGIN PRIVATE KEY");
    assertThatThrownBy(() -> Tls.load(identity.key(), identity.key()))
        .hasMessageContaining("certificate");
  }

  @Test
  void theCatalogShowsAUserOnlyWhatIsTheirs() throws Exception {
    try (PostgresServer server = new PostgresServer(folder)) {
      server.execute(
          "CREATE TABLE secrets AS SELECT 'East' AS region, 5 AS secret_amount",
          "CREATE VIEW secret_view AS SELECT * FROM secrets",
          "CREATE VIEW regions AS SELECT region FROM secrets",
          """
          CREATE CUBE trade AS FACT f (FROM secrets DIMENSIONS (region AS region)
            MEASURES (SUM(secret_amount) AS secret_sum COMMENT 'secret', COUNT(*) AS n COMMENT 'Rows'))
          """,
          "CREATE SOURCE secret_source TYPE csv OPTIONS (path '.')",
          "CREATE USER anna PASSWORD 'her-password' ADMIN",
          "CREATE USER bo PASSWORD 'his-password'",
          "GRANT SELECT ON trade TO bo",
          "GRANT SELECT ON regions TO bo",
          "RESTRICT trade (secret_sum)");
      try (Connection anna = server.connect("password=her-password");
          Connection bo = server.connect("user=bo", "password=his-password")) {
        for (String sql :
            List.of(
                "SELECT nspname FROM pg_namespace",
                "SELECT relname FROM pg_class",
                "SELECT attname FROM pg_attribute",
                "SELECT description FROM pg_description",
                "SELECT * FROM pg_tables",
                "SELECT * FROM pg_views",
                "SELECT n::regclass FROM generate_series(16384, 16500) n",
                "SELECT n::regnamespace FROM generate_series(16384, 16500) n",
                "SELECT pg_get_viewdef(n) FROM generate_series(16384, 16500) n",
                "SELECT col_description('trade'::regclass, n) FROM generate_series(1, 3) n")) {
          assertThat(rows(anna, sql)).as(sql).anyMatch(row -> row.contains("secret"));
          assertThat(rows(bo, sql)).as(sql).noneMatch(row -> row.contains("secret"));
        }
        assertThat(
                rows(
                    bo,
                    "SELECT attname, col_description(attrelid, attnum) FROM pg_attribute WHERE attrelid = 'trade'::regclass ORDER BY attnum"))
            .containsExactly("region | Dimension", "n | Measure: Rows");
        assertFails("42P01", "no regclass", () -> rows(bo, "SELECT 'secrets'::regclass"));
        assertFails("42501", "", () -> rows(bo, "SELECT * FROM secrets"));

        String pid = rows(anna, "SELECT pg_backend_pid()").get(0);
        assertThat(rows(bo, "SELECT usename FROM pg_stat_activity")).containsExactly("bo");
        assertThat(rows(bo, "SELECT pg_terminate_backend(" + pid + ")")).containsExactly("f");
        assertThat(anna.isValid(0)).isTrue();
      }
    }
  }
}
