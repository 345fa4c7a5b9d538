package io.cuboid.tck.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.adapter.jdbc.JdbcSourceFactory;
import io.cuboid.tck.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What is particular to MySQL and MariaDB. */
@Timeout(180)
@Tag("mysql")
class MariaDbTest {
  private static Database database;

  @BeforeAll
  static void connect() throws SQLException {
    int port = MariaDb.port();
    database =
        new Database(
            "CREATE SOURCE s " + MariaDb.source(port, ""),
            "CREATE SOURCE east " + MariaDb.source(port, ", time_zone '+08:00'"),
            "CREATE SOURCE oslo " + MariaDb.source(port, ", time_zone 'Europe/Oslo'"));
  }

  @AfterAll
  static void disconnect() throws SQLException {
    if (database != null) {
      database.close();
    }
  }

  @Test
  void caseCountsInACaseInsensitiveColumn() throws SQLException {
    MariaDb.execute(
        "CREATE TABLE cities (c CHAR(9), KEY (c))",
        "INSERT INTO cities VALUES ('Oslo'), ('OSLO'), ('Rome')");
    database.expectPushed("SELECT count(DISTINCT c) FROM s.cities", "3");
    database.expectPushed("SELECT c FROM s.cities WHERE c <> 'Oslo'", "OSLO", "Rome");
    assertThat(database.plan("SELECT c FROM s.cities WHERE c = 'Oslo'"))
        .contains(
            "SELECT `c` FROM `cities` WHERE (`c` = 'Oslo' AND (CAST(`c` AS BINARY) = _binary 'Oslo'))");
  }

  @Test
  void datesThatDoNotExistAreNull() throws SQLException {
    MariaDb.execute(
        "CREATE TABLE zeros (d DATE)",
        "INSERT INTO zeros VALUES ('0000-00-00'), ('2024-05-02'), (NULL)",
        "CREATE TABLE partial (d DATE NOT NULL, t DATETIME NOT NULL, KEY (d))",
        "INSERT INTO partial SELECT v, v FROM (SELECT '0000-00-00' v UNION SELECT '2021-07-00' UNION SELECT '2021-02-30' UNION SELECT '2021-00-03' UNION SELECT '2024-05-02') x");
    database.expectPushed("SELECT count(d), min(d) FROM s.zeros", "1 | 2024-05-02");
    database.expectPushed("SELECT count(*) FROM s.partial WHERE d IS NULL", "4");
    database.expectPushed("SELECT count(*) FROM s.partial WHERE t IS NOT NULL", "1");
    database.expectPushed("SELECT d FROM s.partial WHERE d < DATE '2025-01-01'", "2024-05-02");
    database.expectPushed(
        "SELECT d FROM s.partial WHERE NOT (d = DATE '2025-01-01')", "2024-05-02");
    database.expectPushed(
        "SELECT year(t), count(*) FROM s.partial GROUP BY 1", "NULL | 4", "2024 | 1");
  }

  @Test
  void integersStayIntegers() throws SQLException {
    MariaDb.execute(
        "CREATE TABLE numbers (t TINYINT(1), u BIGINT UNSIGNED, i INT UNSIGNED ZEROFILL)",
        "INSERT INTO numbers VALUES (0, 18446744073709551615, 4294967295), (1, 1, 1), (4, NULL, 1), (7, NULL, NULL)");
    database.expectPushed(
        "SELECT sum(t), sum(u), sum(i) FROM s.numbers", "12 | 18446744073709551616 | 4294967297");
    database.expectPushed("SELECT avg(i) * 3 FROM s.numbers", "4294967297.0");
  }

  @Test
  void instantsReadInTheSourcesZoneWhateverTheServersOrTheJvms() throws SQLException {
    MariaDb.execute(
        "CREATE TABLE instants (t TIMESTAMP NULL, local DATETIME)",
        "INSERT INTO instants VALUES ('2024-01-31 20:00:00', '2024-03-10 02:30:00')");
    TimeZone original = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      database.expectPushed("SELECT month(t), count(*) FROM s.instants GROUP BY 1", "1 | 1");
      database.expectPushed("SELECT month(t), count(*) FROM east.instants GROUP BY 1", "2 | 1");
      database.expectPushed(
          "SELECT t, local FROM east.instants WHERE t >= DATE '2024-02-01'",
          "2024-02-01 04:00:00 | 2024-03-10 02:30:00");
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @Test
  void aRepeatedHourIsOneLocalTime() throws SQLException {
    MariaDb.execute(
        "CREATE TABLE autumn (t TIMESTAMP NULL)",
        "INSERT INTO autumn VALUES ('2024-10-27 00:30:00'), ('2024-10-27 01:30:00'), ('2024-10-26 21:59:59')");
    database.expectPushed("SELECT count(*) FROM oslo.autumn WHERE t >= DATE '2024-10-27'", "2");
    database.expectKept(
        "skip or repeat",
        "SELECT count(*) FROM oslo.autumn WHERE t = TIMESTAMP '2024-10-27 02:30:00'",
        "2");
    database.expectKept("Europe/Oslo", "SELECT count(DISTINCT t) FROM oslo.autumn", "2");
  }

  @Test
  void longTextsAreToldApart() throws SQLException {
    MariaDb.execute(
        "CREATE TABLE essays (v VARCHAR(1024), t TEXT)",
        "INSERT INTO essays SELECT CONCAT(REPEAT('😀', 1023), seq), CONCAT(REPEAT('x', 9000), seq) FROM "
            + MariaDb.sequence(3)
            + " s");
    database.expectPushed("SELECT count(*) FROM s.essays GROUP BY v", "1", "1", "1");
    database.expectPushed(
        "SELECT count(DISTINCT v), substring(max(t), 9001) FROM s.essays", "3 | 3");
    database.expectKept(
        "bytes of a value", "SELECT count(*) FROM s.essays GROUP BY t", "1", "1", "1");
  }

  @Test
  void everyTypeIsReadable() throws SQLException {
    MariaDb.execute(
        """
        CREATE TABLE `Odd `` names` (`a``b` MEDIUMINT UNSIGNED, `with ?` SET('x', 'y'), j JSON, u %s,
          ip %s, t TIME(3), b BIT(64), raw VARBINARY(3), p POINT, d DECIMAL(65,30), gbk CHAR(2) CHARSET gbk)
        """
            .formatted(
                MariaDb.IS_MYSQL ? "CHAR(36)" : "UUID", MariaDb.IS_MYSQL ? "CHAR(3)" : "INET6"),
        """
        INSERT INTO `Odd `` names` VALUES (16777215, 'y,x', '{"a": 1}', '123e4567-e89b-12d3-a456-426655440000',
          '::1', '23:59:58.5', 18446744073709551615, X'00FF', NULL, 1.5, '北京')
        """);
    String row =
        "16777215 | x,y | {\"a\": 1} | 123e4567-e89b-12d3-a456-426655440000 | ::1 | 23:59:58.5"
            + " | 18446744073709551615 | \\x00\\xFF | NULL | 1.5"
            + "0".repeat(17)
            + " | 北京";
    database.expect("SELECT * FROM s.\"odd ` NAMES\"", row);
    database.expectPushed(
        "SELECT \"with ?\", u, ip, t, raw, gbk, count(*) FROM s.\"Odd ` names\" WHERE gbk = '北京' AND t > TIME '12:00:00' GROUP BY 1, 2, 3, 4, 5, 6",
        "x,y | 123e4567-e89b-12d3-a456-426655440000 | ::1 | 23:59:58.5 | \\x00\\xFF | 北京 | 1");
  }

  @Test
  void aValueThatDoesNotFitIsAnError() throws SQLException {
    MariaDb.execute(
        "CREATE TABLE extremes (t TIME, d DECIMAL(65,30), f DOUBLE)",
        "INSERT INTO extremes VALUES ('100:00:00', 1e20, 1e308), ('-00:00:01', 0, 1e308)");
    database.expectError("SELECT t FROM s.extremes", "22003", "s.extremes", "'t'", "100:00:00");
    database.expectError("SELECT d FROM s.extremes", "22003", "'d'");
    database.expectError("SELECT sum(f) FROM s.extremes", "22003", "s.extremes");
  }

  @Test
  void aDecimalOfOver38DigitsHasRoomOnBothSidesOfThePoint() throws SQLException {
    MariaDb.execute(
        "CREATE TABLE amounts (d DECIMAL(65,30), cents DECIMAL(50,2), fine DECIMAL(65,30))",
        "INSERT INTO amounts VALUES (123456789.25, 1e30, 0.0000000000000000000125), (0.30000000000000004, 0.01, 0)");
    database.expect("SELECT CAST(d AS DECIMAL(12,2)) FROM s.amounts", "123456789.25", "0.30");
    database.expectPushed(
        "SELECT sum(d), min(cents) FROM s.amounts WHERE d > 0.3",
        "123456789.550000000000000040 | 0.01");
    database.expectError(
        "SELECT fine FROM s.amounts", "22003", "0.0000000000000000000125", "number_scale");
    database.execute(
        "CREATE SOURCE precise " + MariaDb.source(MariaDb.port(), ", number_scale '22'"));
    database.expect("SELECT max(fine) * 1e22 FROM precise.amounts", "125.0");
  }

  @Test
  void aResultThatTheServerCutsShortIsWholeOrAnError() throws SQLException {
    String counting =
        "CREATE VIEW %s AS WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < %d) SELECT n FROM r";
    MariaDb.execute(
        counting.formatted("deep", 5000),
        counting.formatted("bottomless", Integer.MAX_VALUE),
        "CREATE VIEW joined AS SELECT LENGTH(GROUP_CONCAT(REPEAT('x', 999) SEPARATOR '')) AS n FROM "
            + MariaDb.sequence(2000)
            + " s",
        "CREATE VIEW huge AS SELECT LENGTH(REPEAT('x', seq * 100000000)) AS n FROM "
            + MariaDb.sequence(2)
            + " s");
    if (MariaDb.IS_MYSQL) {
      database.expectError("SELECT count(*) FROM s.deep", "08006", "cte_max_recursion_depth");
    } else {
      database.expect("SELECT count(*) FROM s.deep", "5000");
    }
    database.expectError("SELECT count(*) FROM s.bottomless", "08006", "recurs");
    database.expect("SELECT n FROM s.joined", "1998000");
    database.expectError("SELECT n FROM s.huge", "08006", "max_allowed_packet");
  }

  @Test
  void aSlowReaderGetsEveryRow() throws Exception {
    MariaDb.execute(
        "CREATE VIEW kilobytes AS SELECT seq, REPEAT('x', 1000) AS filler FROM "
            + MariaDb.sequence(200_000)
            + " s");
    try (Statement statement = database.connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM s.kilobytes")) {
      int count = rows.next() ? 1 : 0;
      Thread.sleep(5000);
      while (rows.next()) {
        count++;
      }
      assertThat(count).isEqualTo(200_000);
    }
  }

  @Test
  void closingEarlyOrTimingOutStopsTheServer() throws Exception {
    MariaDb.execute(
        "CREATE TABLE thousand AS SELECT seq FROM " + MariaDb.sequence(1000) + " s",
        "CREATE VIEW endless AS SELECT a.seq FROM thousand a, thousand b, thousand c, thousand d");
    try (Statement statement = database.connection.createStatement()) {
      try (ResultSet rows = statement.executeQuery("SELECT seq FROM s.endless")) {
        assertThat(rows.next()).isTrue();
        assertThat(running("endless")).isOne();
      }
      Database.eventually(() -> running("endless") == 0);
      statement.setQueryTimeout(1);
      Database.assertFails(
          () -> Rows.of(statement.executeQuery("SELECT sum(seq) FROM s.endless")), "57014", "");
      Database.eventually(() -> running("endless") == 0);
    }
  }

  @Test
  void queriesShareAConnectionThatTlsProtects() throws SQLException {
    String source = MariaDb.source(MariaDb.port(), "");
    database.execute("CREATE SOURCE safe " + source.replace("_tck", "_tck?sslMode=trust"));
    String id = "SELECT * FROM native('safe', 'select CONNECTION_ID()')";
    assertThat(database.lines(id)).isEqualTo(database.lines(id));
    String cipher =
        "SELECT length(v) > 0 FROM native('safe', 'select VARIABLE_VALUE v FROM %s.session_status"
            + " WHERE VARIABLE_NAME = ''Ssl_cipher''')";
    database.expect(
        cipher.formatted(MariaDb.IS_MYSQL ? "performance_schema" : "information_schema"), "true");
  }

  @Test
  void aNewAccountLogsInWithAPlainUrl() throws SQLException {
    MariaDb.execute(
        "DROP USER IF EXISTS fresh@'127.0.0.1'",
        "CREATE USER fresh@'127.0.0.1' IDENTIFIED BY '" + MariaDb.PASSWORD + "'",
        "GRANT SELECT ON cuboid_tck.* TO fresh@'127.0.0.1'");
    String source = MariaDb.source(MariaDb.port(), "").replace("'reader'", "'fresh'");
    database.execute(
        "CREATE SOURCE fresh " + source,
        "CREATE SOURCE clear " + source.replace("_tck", "_tck?useSSL=false"));
    if (MariaDb.IS_MYSQL) {
      database.expectError(
          "SELECT * FROM native('clear', 'select 1')", "08001", "TLS", "serverRsaPublicKeyFile");
    }
    database.expect("SELECT * FROM native('fresh', 'select 1')", "1");
  }

  @Test
  void aServerThatInsistsOnTlsTakesAPlainUrl() throws SQLException {
    try (Database root = new Database(MariaDb.root(), "SET GLOBAL require_secure_transport = ON")) {
      try {
        database.execute("CREATE SOURCE strict " + MariaDb.source(MariaDb.port(), ""));
        database.expect("SELECT * FROM native('strict', 'select 1')", "1");
      } finally {
        root.execute("SET GLOBAL require_secure_transport = OFF");
      }
    }
  }

  @Test
  void aDroppedIdleConnectionIsReplaced() throws Exception {
    MariaDb.execute("CREATE TABLE one AS SELECT 1 AS n");
    try (Proxy proxy = new Proxy(MariaDb.port());
        Database far = new Database("CREATE SOURCE far " + MariaDb.source(proxy.port(), ""))) {
      far.expect("SELECT n FROM far.one", "1");
      proxy.dropConnections();
      MariaDb.execute("UPDATE one SET n = 2");
      far.expect("SELECT n FROM far.one", "2");
    }
  }

  @Test
  void aChangedColumnIsNeverReadAsItsOldType() throws SQLException {
    MariaDb.execute("CREATE TABLE changing (n INT)");
    Map<String, String> options =
        Map.of("url", "jdbc:mysql://127.0.0.1:" + MariaDb.port() + "/cuboid_tck", "user", "root");
    try (PlannedScan planned =
        new PlannedScan(new JdbcSourceFactory(), "mysql", options, "changing")) {
      MariaDb.execute(
          "ALTER TABLE changing MODIFY n DECIMAL(3,1)", "INSERT INTO changing VALUES (1.5)");
      assertThatThrownBy(planned::read).hasMessageContainingAll("s.changing", "changed");
    }
    database.expect("SELECT n FROM s.changing", "1.5");
  }

  @Test
  void takesOnlyHarmlessUrlProperties() throws SQLException {
    MariaDb.execute("CREATE TABLE two AS SELECT 2 AS n");
    String source = MariaDb.source(MariaDb.port(), "").replace("TYPE mysql", "TYPE mariadb");
    database.execute(
        "CREATE SOURCE tls " + source.replace("_tck", "_tck?sslMode=trust&characterEncoding=gbk"));
    database.expect("SELECT n FROM tls.two", "2");
    for (String property : List.of("allowLocalInfile", "socketFactory", "initSql", "password")) {
      String sql = "CREATE SOURCE bad " + source.replace("_tck", "_tck?" + property + "=my-secret");
      Database.assertFails(() -> database.execute(sql), "42", "'" + property + "'");
    }
  }

  private static int running(String table) throws SQLException {
    try (Connection root = MariaDb.root()) {
      String sql =
          "SELECT id FROM information_schema.processlist WHERE user = 'reader' AND info LIKE '%`"
              + table
              + "`%'";
      return Rows.of(root, sql).values().size();
    }
  }
}
