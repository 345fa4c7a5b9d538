package io.cuboid.tck.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.Rows;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract, in a database that sorts as people do and on a column that ignores case. */
@Tag("full")
class PostgreSqlContractTest extends SqlServerContract {
  @Override
  int port() {
    return PostgreSql.port();
  }

  @Override
  String source(int port, String moreOptions) {
    return "TYPE postgresql OPTIONS (url '%s', user 'reader', password '%s'%s)"
        .formatted(PostgreSql.url(port), PostgreSql.PASSWORD, moreOptions);
  }

  @Override
  void load(List<List<String>> rows) throws SQLException {
    PostgreSql.execute(
        "DROP SCHEMA public CASCADE",
        "CREATE SCHEMA public",
        "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)",
        "CREATE TABLE many AS SELECT 'key-' || n AS k, n FROM generate_series(1, " + KEYS + ") n",
        """
        CREATE TABLE hostile (id INT PRIMARY KEY, city TEXT, code VARCHAR(9) COLLATE loose,
          tiny SMALLINT, n INT, big BIGINT, ratio FLOAT8, huge FLOAT8, single REAL, flag BOOLEAN,
          seen TIMESTAMP, price NUMERIC(12,3), born DATE)
        """,
        insert("hostile", rows, (column, value) -> Hostile.quoted(value)));
  }

  @Test
  void trustsOnlyTheGivenAuthority(@TempDir Path folder) throws Exception {
    try (Database root = new Database(PostgreSql.root())) {
      assertChecksTheCertificate(
          "sslmode=verify-full&sslrootcert=", root.lines("SHOW ssl_cert_file").get(0), folder);
    }
  }

  @Test
  void readsInKeyRanges() throws SQLException {
    assertReadsInKeyRanges();
  }

  @Test
  void everyTypeIsReadable() throws SQLException {
    PostgreSql.execute(
        "CREATE TYPE mood AS ENUM ('sad', 'glad')",
        """
        CREATE TABLE "Odd "" names" (c CHAR(5), m mood, u UUID, j JSONB, a INT[], i INTERVAL, b BYTEA,
          t TIME, z TIMESTAMPTZ, free NUMERIC, f FLOAT8, old DATE)
        """,
        """
        INSERT INTO "Odd "" names" VALUES ('ab', 'sad', '123e4567-e89b-12d3-a456-426655440000', '{"a": 1}',
          '{1,2}', '1 day', '\\x00ff', '23:59:58.5', '2024-01-31 20:00:00+00', 1.25, 'NaN', '0001-01-01 BC')
        """);
    String table = "s.\"odd \"\" names\"";
    String query = "SELECT c, m, u, j, a, i, b, t, z, free, f, year(old) FROM " + table;
    String row =
        "ab | sad | 123e4567-e89b-12d3-a456-426655440000 | {\"a\": 1} | {1,2} | 1 day | \\x00\\xFF"
            + " | 23:59:58.5 | 2024-01-31 20:00:00 | 1.2500000000 | NaN | 0";
    database.expect(query, row);
    database.expectPushed(
        query.replace("SELECT", "SELECT DISTINCT")
            + " WHERE m <> 'glad' AND f > 1 AND z > DATE '2024-01-31'",
        row);
    database.execute(
        "CREATE SOURCE east " + source(port(), ", time_zone '+08:00', number_scale '1'"));
    String east = table.replace("s.", "east.");
    database.expectPushed(
        "SELECT month(z), count(*) FROM " + east + " WHERE z >= DATE '2024-02-01' GROUP BY 1",
        "2 | 1");
    database.expectError("SELECT free FROM " + east, "22003", "1.25", "number_scale");
  }

  @Test
  void whatIsReadAsTextIsNotOrderedAsText() throws SQLException {
    PostgreSql.execute(
        "CREATE TYPE size AS ENUM ('small', 'large')",
        "CREATE DOMAIN wait AS INTERVAL",
        "CREATE TABLE jobs (i INTERVAL, e size, d wait, ip INET, a INT[], c CHAR(2))",
        "INSERT INTO jobs VALUES ('9 days', 'small', '9 days', '9.0.0.1', '{9}', 'a'),"
            + " ('10 days', 'large', '10 days', '10.0.0.1', '{10}', 'b')");
    for (String column : List.of("i", "e", "d", "ip", "a")) {
      for (String query :
          List.of(
              "SELECT c FROM s.jobs ORDER BY @",
              "SELECT c FROM s.jobs WHERE @ < '9'",
              "SELECT min(@) FROM s.jobs",
              "SELECT c, max(@) FROM s.jobs GROUP BY c",
              "SELECT rank() OVER (ORDER BY @) FROM s.jobs")) {
        database.expectError(
            query.replace("@", column), "22000", "'" + column + "'", "ordered wrongly");
      }
    }
    database.expect("SELECT min(e || ''), max(c) FROM s.jobs", "large | b");
    database.expect("SELECT e FROM s.jobs GROUP BY e ORDER BY e", "large", "small");
    database.execute("CREATE TABLE copied AS SELECT * FROM s.jobs");
    database.expect("SELECT i FROM copied WHERE e = 'small'", "9 days");
    database.expectPushed(
        "SELECT i, count(*) FROM s.jobs WHERE e = 'small' GROUP BY i", "9 days | 1");
    database.expect(
        "SELECT * FROM native('s', 'SELECT min(i), max(e) FROM jobs')", "9 days | large");
  }

  @Test
  void longValuesAreReadInASmallHeap(@TempDir Path folder) throws Exception {
    PostgreSql.execute(
        "CREATE VIEW essays AS SELECT repeat('x', 100000) || n AS body FROM generate_series(1, 1500) n");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-cp",
                System.getProperty("java.class.path"),
                "io.cuboid.cli.Main",
                "sql",
                folder.toString(),
                "-e",
                "CREATE SOURCE s %s; SELECT sum(length(body)) FROM s.essays /*+ no_pushdown */"
                    .formatted(source(port(), "")))
            .redirectErrorStream(true)
            .start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).contains("150004893");
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void moneyAndObjectIdsAreNumbers() throws SQLException {
    PostgreSql.execute(
        "CREATE DOMAIN fee AS MONEY",
        "CREATE TABLE prices AS SELECT n::money AS m, n::money::fee AS f, n::oid AS o FROM (VALUES (9), (10), (1000)) v (n)",
        "INSERT INTO prices VALUES ('-92233720368547758.08', NULL, 4294967295)");
    database.expectPushed("SELECT max(m), sum(f), min(o) FROM s.prices", "1000.00 | 1019.00 | 9");
    database.expectPushed(
        "SELECT m, o FROM s.prices WHERE m < 9.5",
        "9.00 | 9",
        "-92233720368547758.08 | 4294967295");
  }

  @Test
  void aWideNumericKeepsItsWholeDigits() throws SQLException {
    PostgreSql.execute("CREATE TABLE wide AS SELECT CAST(123456789.25 AS NUMERIC(65,30)) AS d");
    database.expect("SELECT CAST(d AS DECIMAL(12,2)) FROM s.wide", "123456789.25");
  }

  @Test
  void theServersViewsCutDaysInTheSourcesZone() throws SQLException {
    PostgreSql.execute(
        "CREATE TABLE events AS SELECT TIMESTAMPTZ '2026-03-01 00:30+05:30' AS at",
        "CREATE VIEW event_days AS SELECT at, CAST(at AS DATE) AS day FROM events");
    for (String zone : List.of("+05:30", "Asia/Kolkata")) {
      database.execute(
          "CREATE OR REPLACE SOURCE india " + source(port(), ", time_zone '" + zone + "'"));
      database.expectPushed(
          "SELECT at, day FROM india.event_days WHERE at = '2026-02-28T19:00:00Z'",
          "2026-03-01 00:30:00 | 2026-03-01");
    }
  }

  @Test
  void aTimeoutStopsTheServer() throws Exception {
    PostgreSql.execute("CREATE VIEW sleepy AS SELECT 1 AS n FROM pg_sleep(600)");
    try (Statement statement = database.connection.createStatement();
        Database root = new Database(PostgreSql.root())) {
      statement.setQueryTimeout(2);
      Database.assertFails(
          () -> Rows.of(statement.executeQuery("SELECT n FROM s.sleepy")), "57014", "");
      Database.eventually(
          () ->
              root.lines(
                      "SELECT pid FROM pg_stat_activity WHERE usename = 'reader' AND state <> 'idle'")
                  .isEmpty());
    }
  }
}
