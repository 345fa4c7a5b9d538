package io.cuboid.tck.wide;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.cuboid.tck.database.Sql;
import io.cuboid.tck.sources.Proxy;
import io.cuboid.tck.sources.Servers;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the binlog cannot show halts a wide table with an alarm, and the rest does not. */
@Tag("mysql")
class TroubleTest {
  /** Statements, and what the alarm says. */
  private static final String HALTING =
      """
      TRUNCATE /* all */ TABLE `customers` => emptied by TRUNCATE
      ALTER TABLE orders MODIFY amount DECIMAL(12,0) => column 'amount'
      ALTER TABLE customers DROP COLUMN name, ADD name VARCHAR(40) => column 'name'
      CREATE TABLE fresh LIKE regions; RENAME TABLE regions TO stale, fresh TO regions => renamed
      ALTER TABLE customers ENGINE MyISAM => InnoDB
      ALTER TABLE regions DROP PRIMARY KEY, ADD PRIMARY KEY (name) => column 'name'
      SET sql_mode = 'NO_BACKSLASH_ESCAPES'; ALTER TABLE orders COMMENT 'c:\\', MODIFY amount INT COMMENT '' => column 'amount'
      SET binlog_format = 'STATEMENT'; UPDATE orders SET amount = 1; SET binlog_format = 'ROW' => binlog_format
      CREATE VIEW amounts AS SELECT amount FROM orders; SET binlog_format = 'STATEMENT'; UPDATE amounts SET amount = 7; SET binlog_format = 'ROW' => a view
      SET binlog_row_image = 'MINIMAL'; UPDATE orders SET amount = 2; SET binlog_row_image = 'FULL' => binlog_row_image
      XA START 'x'; UPDATE orders SET amount = 3; XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x' => XA transaction
      """;

  private Shop shop;

  @BeforeEach
  void open(@TempDir Path folder) throws Exception {
    shop = new Shop(folder);
  }

  @AfterEach
  void close() throws SQLException {
    shop.close();
  }

  private String lastAlarm() throws SQLException {
    return String.join(
        "", shop.rows("SELECT kind, message FROM system.alarms ORDER BY raised_at DESC LIMIT 1"));
  }

  @Test
  void theLastGoodTableStaysUntilItIsRebuilt() throws Exception {
    shop.define("");
    shop.run("START WIDE TABLE w");
    for (String line : HALTING.lines().toList()) {
      String[] parts = line.split(" => ", 2);
      shop.run("REFRESH WIDE TABLE w");
      shop.write("UPDATE orders SET amount = amount + 1 WHERE id = 2");
      List<String> good = shop.rows(Shop.BATCH_JOIN);
      shop.write(parts[0].split("; ", -1));
      shop.awaitState("failed");
      assertThat(lastAlarm()).contains("error", parts[1], "REFRESH WIDE TABLE w FULL");
      assertThat(shop.rows("SELECT last_error_at <= now() FROM system.wide_tables"))
          .containsExactly("true");
      assertThat(shop.rows("SELECT " + Shop.COLUMNS + " FROM w")).as(line).isEqualTo(good);
      shop.write("ALTER TABLE customers ENGINE InnoDB");
      shop.run("REFRESH WIDE TABLE w FULL");
      shop.assertCurrent();
      shop.awaitState("running");
    }
  }

  @Test
  void unusedColumnsAndOtherTablesAreIgnored() throws Exception {
    shop.define("");
    shop.run("REFRESH WIDE TABLE w");
    shop.write(
        "UPDATE orders SET amount = 1",
        "ALTER TABLE orders ADD extra ENUM('x') COMMENT 'drop amount' FIRST, DROP note, ADD INDEX (amount)",
        "CREATE TABLE other (id INT PRIMARY KEY, amount INT, spot POINT)",
        "ALTER TABLE other DROP amount, ADD CONSTRAINT fk FOREIGN KEY (id) REFERENCES orders (id) ON DELETE CASCADE",
        "INSERT INTO other VALUES (1, POINT(1, 2))",
        "TRUNCATE other",
        "CREATE TABLE copied AS SELECT * FROM orders",
        "CREATE DATABASE " + shop.database + "_2",
        "CREATE TABLE " + shop.database + "_2.orders AS SELECT 5 AS id",
        "TRUNCATE " + shop.database + "_2.orders",
        "OPTIMIZE TABLE orders",
        "SET binlog_format = 'STATEMENT'",
        "REPLACE INTO " + shop.database + "_2.orders SELECT id FROM orders",
        "SET binlog_format = 'ROW'",
        "DROP DATABASE " + shop.database + "_2",
        "UPDATE orders SET amount = amount + id, extra = 'x'");
    shop.run("REFRESH WIDE TABLE w");
    shop.assertCurrent();
    assertThat(lastAlarm()).isEmpty();
  }

  @Test
  void aPurgedBinlogOrAColumnThatChangedMeanwhileIsNoticed() throws Exception {
    shop.define("");
    shop.run("REFRESH WIDE TABLE w");
    String followed =
        shop.rows("SELECT position FROM system.wide_tables").get(0).replaceFirst(":.*", "");
    Shop.await(
        () -> {
          shop.write("FLUSH BINARY LOGS", "PURGE BINARY LOGS BEFORE '2037-01-01'");
          assertThat(Sql.rows(shop.server, "SHOW BINARY LOGS").toString()).doesNotContain(followed);
        });
    Sql.assertFails("55000", "purged", () -> shop.run("REFRESH WIDE TABLE w"));
    shop.assertCurrent();
    shop.run("REFRESH WIDE TABLE w FULL");
    shop.write("ALTER TABLE orders MODIFY amount DECIMAL(14,3)");
    Sql.assertFails("55000", "was DECIMAL(12,2)", () -> shop.run("REFRESH WIDE TABLE w"));
  }

  @Test
  void whatWasDoneWhileItWasStoppedIsNoticedEvenIfItLeftNoTrace() throws Exception {
    shop.write(
        "ALTER TABLE regions PARTITION BY LIST (code) (PARTITION p VALUES IN (1, 2))",
        "SET foreign_key_checks = 0");
    shop.define("");
    for (String line :
        """
        ALTER TABLE orders ADD CONSTRAINT k FOREIGN KEY (id) REFERENCES customers (id) ON DELETE CASCADE; ALTER TABLE orders DROP FOREIGN KEY k => cascading
        ALTER TABLE regions REORGANIZE PARTITION p INTO (PARTITION p VALUES IN (1)) => lost rows
        UPDATE customers SET name = 'é'; ALTER TABLE customers CONVERT TO CHARSET latin1 => char latin1
        """
            .lines()
            .toList()) {
      String[] parts = line.split(" => ", 2);
      shop.run("REFRESH WIDE TABLE w FULL");
      shop.write(parts[0].split("; ", -1));
      Sql.assertFails("55000", parts[1], () -> shop.run("REFRESH WIDE TABLE w"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gbk", "euckr"})
  void aStatementIsReadInItsOwnCharsetOrElseSuspected(String charset) throws Exception {
    shop.write("CREATE TABLE `中文` (id INT PRIMARY KEY)");
    shop.run(
        "CREATE WIDE TABLE w PARTITION BY id AS SELECT id FROM shop.\"中文\"",
        "REFRESH WIDE TABLE w");
    // The driver speaks only UTF-8, so the server makes the statement.
    shop.write(
        "SET session_track_system_variables = ''",
        "SET @sql = '`中文`'",
        "SET NAMES " + charset,
        "SET @sql = CONCAT('TRUNCATE ', @sql)",
        "PREPARE s FROM @sql",
        "EXECUTE s");
    Sql.assertFails("55000", "TRUNCATE", () -> shop.run("REFRESH WIDE TABLE w"));
  }

  @Test
  void aFilteredBinlogIsRefusedEvenIfItNamesTheDatabase() throws Exception {
    String url = "jdbc:mariadb://127.0.0.1:" + Servers.bareMariaDbPort() + "/";
    try (Connection root = DriverManager.getConnection(url, "root", "")) {
      Shop.execute(
          root,
          "CREATE DATABASE IF NOT EXISTS shop",
          "CREATE TABLE IF NOT EXISTS shop.o (id INT PRIMARY KEY)");
    }
    shop.run("CREATE SOURCE filtered TYPE mysql OPTIONS (url '" + url + "shop', user 'root')");
    Sql.assertFails(
        "42000",
        "binlog-do-db",
        () -> shop.run("CREATE WIDE TABLE w PARTITION BY id AS SELECT id FROM filtered.o"));
  }

  @Test
  void aChangeToWhatAGeneratedColumnIsComputedFromHaltsIt() throws Exception {
    shop.write(
        "CREATE TABLE made (id INT PRIMARY KEY, net DECIMAL(9,2), note INT, half DECIMAL(9,3) AS (net / 2) STORED, gross DECIMAL(9,3) AS (half * 4) STORED)",
        "INSERT INTO made (id, net) VALUES (1, 1.25)");
    shop.run(
        "CREATE WIDE TABLE w PARTITION BY id AS SELECT id, gross FROM shop.made",
        "REFRESH WIDE TABLE w");
    shop.write("ALTER TABLE made MODIFY note BIGINT, ADD INDEX (net)");
    shop.run("REFRESH WIDE TABLE w");
    shop.write("ALTER TABLE made MODIFY net DECIMAL(9,0)");
    Sql.assertFails("55000", "column 'net'", () -> shop.run("REFRESH WIDE TABLE w"));
    shop.run("REFRESH WIDE TABLE w FULL");
    assertThat(shop.rows("SELECT gross FROM w")).containsExactly("2.000");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSnapshotWaitsForAPreparedXaTransaction(boolean disconnects) throws Exception {
    shop.define("");
    String xid = " '" + shop.database + "'";
    Connection writer = Servers.mariaDbRoot();
    try (writer) {
      Shop.execute(
          writer,
          "XA START" + xid,
          "INSERT INTO " + shop.database + ".orders (id) VALUES (9)",
          "XA END" + xid,
          "XA PREPARE" + xid);
      if (disconnects) {
        writer.close();
      }
      try {
        shop.run("START WIDE TABLE w");
        // Either the snapshot is held up, or it has gone ahead without the row.
        Shop.await(
            () ->
                assertThat(
                        Stream.concat(
                            Sql.rows(
                                shop.server,
                                "SELECT id FROM information_schema.processlist WHERE info LIKE 'LOCK TABLES `orders`%'")
                                .stream(),
                            shop.rows("SELECT id FROM w").stream()))
                    .isNotEmpty());
      } finally {
        Shop.execute(disconnects ? shop.server : writer, "XA COMMIT" + xid);
      }
    }
    shop.run("REFRESH WIDE TABLE w");
    assertThat(shop.rows("SELECT id FROM w")).contains("9");
    shop.assertCurrent();
  }

  @Test
  void aStarsColumnsMayNotChangePlaces() throws Exception {
    Path file = Files.writeString(shop.folder.resolve("kinds.csv"), "sku,name,kind\na,tea,drink\n");
    shop.run(
        "CREATE WIDE TABLE w PARTITION BY id AS SELECT o.id, o.amount, k.* FROM shop.orders o LINK files.kinds k ON k.sku = o.sku",
        "REFRESH WIDE TABLE w");
    Files.writeString(file, "sku,kind,name\na,drink,tea\nb,food,pie\n");
    shop.write("UPDATE orders SET amount = 1");
    Sql.assertFails("55000", "columns", () -> shop.run("REFRESH WIDE TABLE w"));
    assertThat(shop.rows("SELECT name FROM w WHERE id = 1")).containsExactly("tea");
  }

  @Test
  void aReplacedSourceTakesEffectAtOnce() throws Exception {
    shop.run(
        "CREATE WIDE TABLE w PARTITION BY id AS SELECT id FROM shop.orders",
        "START WIDE TABLE w",
        "REFRESH WIDE TABLE w");
    String source = shop.source(Servers.mariaDbPort(), "");
    String certificate = Sql.rows(shop.server, "SELECT @@ssl_cert").get(0);
    for (String mode : List.of("verify-ca", "verify-full")) {
      shop.run(
          "CREATE OR REPLACE SOURCE shop "
              + source.replace(
                  shop.database,
                  shop.database + "?sslMode=" + mode + "&serverSslCert=" + certificate));
      shop.write("UPDATE orders SET id = id + 10");
      shop.run("REFRESH WIDE TABLE w");
      assertThat(shop.rows("SELECT id FROM w")).isEqualTo(shop.rows("SELECT id FROM shop.orders"));
    }
    String other = shop.database + "_2";
    shop.write(
        "CREATE DATABASE " + other,
        "CREATE TABLE " + other + ".orders LIKE orders",
        "GRANT SELECT ON " + other + ".* TO follower@'127.0.0.1'");
    shop.run("CREATE OR REPLACE SOURCE shop " + source.replace(shop.database, other));
    Sql.assertFails("55000", "is now " + other, () -> shop.run("REFRESH WIDE TABLE w"));
    shop.write("DROP DATABASE " + other);
  }

  @Test
  void aKeyMayBeDoubledWithinATransactionButNotAfterIt() throws Exception {
    shop.write("ALTER TABLE customers DROP PRIMARY KEY");
    shop.define("");
    shop.run("REFRESH WIDE TABLE w");
    shop.write(
        "START TRANSACTION",
        "INSERT INTO customers (id, name) VALUES (1, 'new'), (1, 'brief')",
        "DELETE FROM customers WHERE name <> 'new'",
        "COMMIT");
    shop.run("REFRESH WIDE TABLE w");
    shop.assertCurrent();
    shop.write("INSERT INTO customers (id, name) VALUES (1, 'twin')");
    Sql.assertFails(
        "22000", "several rows whose [id] is [1]", () -> shop.run("REFRESH WIDE TABLE w"));
  }

  @Test
  void aBadFileHoldsUpNothingElseAndDamagedStateIsRebuilt() throws Exception {
    shop.define("");
    shop.run("REFRESH WIDE TABLE w", "START WIDE TABLE w");
    shop.products("a,tea", "a,coffee");
    Shop.await(() -> assertThat(lastAlarm()).contains("poll", "several rows"));
    shop.write("UPDATE orders SET amount = 77 WHERE id = 1");
    Shop.await(
        () ->
            assertThat(shop.rows("SELECT product FROM w WHERE amount = 77"))
                .containsExactly("tea"));
    shop.products("a,coffee");
    shop.awaitCurrent("w");

    shop.reopen();
    try (Stream<Path> files = Files.walk(shop.folder)) {
      Files.writeString(
          files.filter(file -> file.endsWith("state")).findFirst().orElseThrow(),
          "x".repeat(20_000));
    }
    shop.write("DELETE FROM orders WHERE id = 2");
    shop.run("REFRESH WIDE TABLE w");
    shop.assertCurrent();
  }

  @Test
  void aLostConnectionRaisesAlarmsAndIsMadeAgain() throws Exception {
    List<String> told = new CopyOnWriteArrayList<>();
    HttpServer receiver =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/hook",
        exchange -> {
          told.add(new ObjectMapper().readTree(exchange.getRequestBody()).get("kind").asText());
          exchange.sendResponseHeaders(told.size() == 1 ? 503 : 204, -1);
          exchange.close();
        });
    receiver.start();
    try (Proxy proxy = new Proxy(Servers.mariaDbPort())) {
      shop.run("CREATE OR REPLACE SOURCE shop " + shop.source(proxy.port(), ""));
      shop.define(
          ", max_lag_seconds 2, webhook 'http://127.0.0.1:"
              + receiver.getAddress().getPort()
              + "/hook?key=1'");
      shop.run("REFRESH WIDE TABLE w", "START WIDE TABLE w", "REFRESH WIDE TABLE w");
      proxy.cutAfter(0);
      shop.write("UPDATE orders SET amount = 3");
      Shop.await(() -> assertThat(told).contains("retry", "lag").hasSizeGreaterThan(2));
      assertThat(
              shop.rows(
                  "SELECT state FROM system.wide_tables WHERE lag > 2 AND last_error IS NOT NULL"))
          .containsExactly("retrying");
      proxy.cutAfter(Long.MAX_VALUE);
      shop.awaitState("running");
      assertThat(
              shop.rows(
                  "SELECT last_error_at BETWEEN (SELECT min(raised_at) - INTERVAL 1 SECOND FROM system.alarms) AND now() FROM system.wide_tables"))
          .containsExactly("true");
      shop.awaitCurrent("w");
      assertThat(shop.rows("SELECT DISTINCT kind FROM system.alarms"))
          .contains("lag", "retry")
          .doesNotContain("webhook", "error");
    } finally {
      receiver.stop(0);
    }
  }
}
