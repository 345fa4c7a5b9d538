package io.cuboid.tck.sources;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each TLS mode, for queries and for the binlog. The account is refused without TLS. */
@Tag("mysql")
@Timeout(360)
class MySqlTlsTest {
  private static final String CIPHER =
      "SELECT length(v) > 0 FROM native('s', 'select VARIABLE_VALUE v FROM %s.session_status WHERE VARIABLE_NAME = ''Ssl_cipher''')"
          .formatted(MariaDb.IS_MYSQL ? "performance_schema" : "information_schema");

  private static String source(
      int port, String database, String properties, String user, String password) {
    return "CREATE OR REPLACE SOURCE s TYPE mysql OPTIONS (url 'jdbc:mysql://127.0.0.1:%d/%s?%s', user '%s', password '%s')"
        .formatted(port, database, properties, user, password);
  }

  private static String guarded(String properties) throws SQLException {
    return source(MariaDb.port(), "cuboid_tck", properties, "guarded", MariaDb.PASSWORD);
  }

  @BeforeAll
  static void createAccount() throws SQLException {
    MariaDb.execute(
        "CREATE USER IF NOT EXISTS guarded@'127.0.0.1' IDENTIFIED BY '"
            + MariaDb.PASSWORD
            + "' REQUIRE SSL",
        "GRANT SELECT, LOCK TABLES ON cuboid_tck.* TO guarded@'127.0.0.1'",
        "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO guarded@'127.0.0.1'",
        "CREATE TABLE guarded (id INT PRIMARY KEY)",
        "INSERT INTO guarded VALUES (0)");
  }

  @Test
  void isUsedWheneverItIsOffered() throws SQLException {
    try (Database database = new Database(source(MariaDb.port(), "cuboid_tck", "", "root", ""))) {
      database.expect(CIPHER, "true");
      for (String properties : List.of("sslMode=DISABLED", "useSSL=false")) {
        database.execute(source(MariaDb.port(), "cuboid_tck", properties, "root", ""));
        database.expect(CIPHER, "false");
      }
    }
  }

  @Test
  void queriesAndTheBinlogTakeEachMode(@TempDir Path folder) throws SQLException {
    try (Database root = new Database(MariaDb.root());
        Database database =
            new Database(
                DriverManager.getConnection("jdbc:cuboid:" + folder),
                guarded(""),
                "CREATE WIDE TABLE w PARTITION BY id AS SELECT id FROM s.guarded",
                "REFRESH WIDE TABLE w")) {
      String authority = "serverSslCert=" + root.lines("SELECT @@ssl_cert").get(0);
      for (String properties :
          List.of(
              "",
              "sslMode=PREFERRED",
              "sslMode=required&useSSL=false",
              "sslMode=VERIFY_CA&" + authority,
              "sslMode=VERIFY_IDENTITY&" + authority,
              authority)) {
        root.execute("UPDATE guarded SET id = id + 1");
        database.execute(guarded(properties), "REFRESH WIDE TABLE w");
        database.expect(CIPHER, "true");
        assertThat(database.lines("SELECT id FROM w"))
            .isEqualTo(root.lines("SELECT id FROM guarded"));
      }
    }
  }

  @Test
  void aCertificateIsCheckedAsFarAsTheModeSays(@TempDir Path folder) throws Exception {
    String stranger = "serverSslCert=" + SelfSigned.in(folder).certificate();
    try (Database root = new Database(MariaDb.root());
        Database database = new Database()) {
      for (String properties :
          List.of(
              stranger, "sslMode=VERIFY_CA&" + stranger, "sslMode=VERIFY_IDENTITY&" + stranger)) {
        database.execute(guarded(properties));
        database.expectError(CIPHER, "08001", "'s'");
      }
      // The certificate names 127.0.0.1, and not localhost.
      String authority = "&serverSslCert=" + root.lines("SELECT @@ssl_cert").get(0);
      database.execute(guarded("sslMode=VERIFY_CA" + authority).replace("127.0.0.1", "localhost"));
      database.expect(CIPHER, "true");
      database.execute(
          guarded("sslMode=VERIFY_IDENTITY" + authority).replace("127.0.0.1", "localhost"));
      database.expectError(CIPHER, "08001", "localhost");
      Database.assertFails(
          () -> database.execute(guarded("sslMode=always")), "42", "'always'", "PREFERRED");
    }
  }

  @Test
  void onlyAPreferenceFallsBackOnAServerWithoutTls() throws SQLException {
    try (Database database = new Database()) {
      for (String properties : List.of("", "sslMode=PREFERRED")) {
        database.execute(source(MariaDb.barePort(), "mysql", properties, "root", ""));
        database.expect(CIPHER, "false");
      }
      for (String mode : List.of("REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY")) {
        database.execute(source(MariaDb.barePort(), "mysql", "sslMode=" + mode, "root", ""));
        database.expectError(CIPHER, "08001", "ssl not enabled");
      }
    }
  }
}
