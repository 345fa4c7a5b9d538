package io.cuboid.tck.wide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.database.session.Settings;
import io.cuboid.server.Server;
import io.cuboid.tck.database.Sql;
import io.cuboid.tck.sources.Installation;
import io.cuboid.tck.sources.Servers;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** What a wide table's statements accept, refuse and show. */
@Tag("mysql")
class DefinitionTest {
  private Shop shop;

  @BeforeEach
  void open(@TempDir Path folder) throws Exception {
    shop = new Shop(folder);
  }

  @AfterEach
  void close() throws SQLException {
    shop.close();
  }

  private void assertRefused(String rest, String... problems) {
    assertThatThrownBy(() -> shop.run("CREATE WIDE TABLE w " + rest))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).startsWith("42"))
        .hasMessageContainingAll(problems);
  }

  @Test
  void allProblemsAreToldTogether() throws Exception {
    shop.write(
        "CREATE TABLE lines_ (id INT PRIMARY KEY, order_id INT, spot POINT, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE)",
        "INSERT INTO lines_ (id, order_id) VALUES (1, 1), (2, 1)",
        "CREATE TABLE old (id INT PRIMARY KEY) ENGINE MyISAM");
    shop.products("a,tea", "a,coffee");
    shop.run(
        "CREATE SOURCE logs TYPE kylin OPTIONS (url 'http://127.0.0.1:"
            + Installation.freePort()
            + "', project 'p', user 'u', password 'p')");
    assertRefused(
        """
        OPTIONS (pol_seconds 1) AS SELECT o.id, c.id, sum(o.amount) AS total, o.amount + 1, random() AS luck, l.spot
        FROM shop.orders o LINK shop.lines_ l ON l.order_id = o.id LINK files.products p ON p.sku = o.sku
        LINK shop.customers c ON c.name = o.customer_id LINK shop.old ON old.id = o.customer_id AND old.id > 1 GROUP BY 1
        """,
        "GROUP BY",
        "no partition column",
        "did you mean 'poll_seconds'",
        "two columns named 'id'",
        "'total' has an aggregate",
        "needs AS",
        "whose result varies",
        "c.name is VARCHAR and o.customer_id is BIGINT",
        "only equalities",
        "shop.old is no plain InnoDB",
        "ON DELETE CASCADE",
        "spot has the type POINT",
        "2 rows whose [order_id] is [1]. A key that is unique is [id]",
        "2 rows whose [sku] is [a]. A key that is unique is [name]");
    assertRefused("PARTITION BY a AS SELECT 1 AS a", "no main fact");
    assertRefused(
        "PARTITION BY nme AS SELECT name FROM files.products",
        "MySQL or MariaDB",
        "did you mean 'name'");
    assertRefused(
        "PARTITION BY id AS SELECT o.id FROM shop.orders o LINK logs.t ON t.id = o.id",
        "of the type kylin");
    assertThat(shop.rows("SELECT * FROM system.wide_tables")).isEmpty();
  }

  @Test
  void theBinlogMustBeUsable() throws Exception {
    shop.write(
        "CREATE TABLE loose (id INT)",
        "GRANT SELECT ON " + shop.database + ".* TO reader@'127.0.0.1'");
    assertRefused("PARTITION BY id AS SELECT id FROM shop.loose", "needs a primary key");
    shop.run(
        "CREATE SOURCE plain "
            + shop.source(Servers.mariaDbPort(), "").replace("follower", "reader"));
    assertRefused("PARTITION BY id AS SELECT id FROM plain.orders", "REPLICATION SLAVE");
    shop.write("SET GLOBAL binlog_row_metadata = 'MINIMAL', binlog_row_image = 'MINIMAL'");
    try {
      assertRefused(
          "PARTITION BY id AS SELECT id FROM shop.orders",
          "binlog_row_metadata must be 'FULL'",
          "binlog_row_image must be 'FULL'");
    } finally {
      shop.write("SET GLOBAL binlog_row_metadata = 'FULL', binlog_row_image = 'FULL'");
    }
  }

  @Test
  @DisabledIfSystemProperty(named = "cuboid.tck.sqlServer", matches = "mysql")
  void aReplicaMustLogItsUpdates() throws Exception {
    // Only the thread that applies is started, so nothing connects.
    shop.write(
        "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = " + Servers.mariaDbPort(),
        "START SLAVE SQL_THREAD");
    try {
      assertRefused("PARTITION BY id AS SELECT id FROM shop.orders", "log_slave_updates");
    } finally {
      shop.write("STOP SLAVE", "RESET SLAVE ALL");
    }
  }

  @Test
  void keysAppearOnceAndWhatOnlyJoinsStaysHidden() throws Exception {
    shop.run(
        "CREATE WIDE TABLE w PARTITION BY placed_on AS SELECT o.*, p.* FROM shop.orders o LINK shop.shipments ON o.id = shipments.order_id LINK files.products p ON p.sku = o.sku",
        "REFRESH WIDE TABLE w");
    assertThat(
            Sql.rows(
                shop.cuboid,
                "SELECT column_name FROM information_schema.columns WHERE table_name = 'w'"))
        .containsExactly(
            "id", "placed_on", "amount", "customer_id", "sku", "note", "name", "_changed_at");
    assertThat(shop.rows("SELECT id FROM w")).containsExactly("1", "2", "3");

    shop.write("UPDATE orders SET amount = 0 WHERE id = 2");
    shop.run("REFRESH WIDE TABLE w");
    assertThat(shop.rows("SELECT id FROM w WHERE _changed_at > (SELECT min(_changed_at) FROM w)"))
        .containsExactly("2");
  }

  @Test
  void explainShowsTheTreeItsStepsAndFlinkSqlWithoutSecrets() throws Exception {
    shop.define(", webhook 'https://127.0.0.1/hook-secret'");
    assertThat(String.join("\n", Sql.rows(shop.cuboid, "EXPLAIN WIDE TABLE w")))
        .containsSubsequence(
            "shop.orders o, keyed by [id]",
            "\n    FULL JOIN shop.shipments s",
            "\n    LEFT JOIN shop.customers c",
            "\n      LEFT JOIN shop.regions r",
            "polled every 1 s",
            "Steps",
            "'mysql-cdc'",
            "INSERT INTO")
        .doesNotContain("-secret");
    assertThat(shop.rows("SHOW CREATE WIDE TABLE w").get(0))
        .contains("PARTITION BY", "LINK files.products")
        .doesNotContain("-secret");
    assertThat(shop.folder.resolve(".cuboid/root"))
        .content()
        .contains("webhook")
        .doesNotContain("-secret");
    shop.run("BACKUP TO 'bare'");
    try (Connection bare =
        DriverManager.getConnection("jdbc:cuboid:" + shop.folder.resolve("bare"))) {
      Sql.assertFails(
          "08001", "lacks its secrets", () -> Shop.execute(bare, "REFRESH WIDE TABLE w"));
    }
  }

  @Test
  void itIsAnOrdinaryTableToReadAndNoneToWrite() throws Exception {
    shop.define("");
    shop.run(
        "CREATE CUBE c AS FACT f (FROM w DIMENSIONS (status AS status) MEASURES (SUM(amount) AS revenue))",
        "CREATE ROLLUP by_status ON c GROUP BY status",
        "START WIDE TABLE w",
        "CREATE USER boss PASSWORD 'boss word' ADMIN",
        "CREATE USER clerk PASSWORD 'clerk word'",
        "GRANT SELECT ON w TO clerk",
        "CREATE POLICY sent ON w TO clerk USING (status = 'sent')");
    shop.write("UPDATE orders SET amount = 11 WHERE id = 1");
    shop.run("REFRESH WIDE TABLE w", "CHECK TABLE w");
    assertThat(shop.rows("SELECT revenue FROM by_status WHERE status = 'sent'"))
        .containsExactly("11.00");
    try (Connection clerk =
        DriverManager.getConnection("jdbc:cuboid:" + shop.folder, "clerk", "clerk word")) {
      assertThat(Sql.rows(clerk, "SELECT id FROM w")).containsExactly("1");
      assertThat(Sql.rows(clerk, "SELECT * FROM system.wide_tables")).isEmpty();
      for (String sql :
          List.of(
              "STOP WIDE TABLE w",
              "EXPLAIN WIDE TABLE w",
              "CALL reconcile('w')",
              "DROP WIDE TABLE w",
              "CREATE WIDE TABLE v PARTITION BY id AS SELECT id FROM w")) {
        Sql.assertFails("42501", "", () -> Shop.execute(clerk, sql));
      }
    }
    for (String sql :
        List.of(
            "DELETE FROM w",
            "INSERT INTO w (id) VALUES (9)",
            "DROP TABLE w",
            "ALTER TABLE w ADD COLUMN x INT",
            "CREATE OR REPLACE TABLE w (x INT)")) {
      Sql.assertFails(
          sql.startsWith("CREATE") ? "42710" : "42000", "wide table", () -> shop.run(sql));
    }
    Sql.assertFails("42893", "wide table 'w'", () -> shop.run("DROP SOURCE shop"));

    shop.run("DROP WIDE TABLE w CASCADE");
    assertThat(shop.folder.resolve(".cuboid/wide")).isEmptyDirectory();
    assertThat(Thread.getAllStackTraces().keySet())
        .map(Thread::getName)
        .doesNotContain("cuboid-wide-table", "cuboid-binlog");
  }

  @Test
  void storedTablesAndOtherSourcesArePolledAndOneTableMayBeLinkedTwice() throws Exception {
    shop.run(
        "CREATE SOURCE other " + shop.source(Servers.mariaDbPort(), ", cache_seconds 600"),
        "CREATE TABLE tiers AS SELECT CAST(1 AS DECIMAL(5,2)) AS customer, 'gold' AS tier",
        """
        CREATE WIDE TABLE w PARTITION BY id OPTIONS (poll_seconds 1) AS SELECT o.id, t.tier, c.name, twin.amount, initial(c.name) AS letter FROM shop.orders o
        LINK tiers t ON t.customer = o.customer_id LINK other.customers c ON c.id = o.customer_id LINK shop.orders twin ON twin.id = o.customer_id
        """,
        "REFRESH WIDE TABLE w",
        "START WIDE TABLE w",
        "INSERT INTO tiers VALUES (2, 'tin')");
    shop.write(
        "INSERT INTO customers (id, name) VALUES (2, 'late')",
        "UPDATE orders SET amount = 5 WHERE id = 2");
    Shop.await(
        () ->
            assertThat(shop.rows("SELECT concat_ws(' ', id, tier, name, amount, letter) FROM w"))
                .containsExactly("1 gold Straße 10.00 S", "2 tin late 5.00 l"));
  }

  @Test
  void reconcileListsAndRepairsWhatBypassedTheBinlog() throws Exception {
    shop.define("");
    shop.run("REFRESH WIDE TABLE w");
    shop.write(
        "SET sql_log_bin = 0",
        "UPDATE orders SET amount = 11 WHERE id = 1",
        "UPDATE orders SET id = 7 WHERE id = 2",
        "SET sql_log_bin = 1");
    List<String> found = shop.rows("CALL reconcile('w')");
    assertThat(found).hasSize(3);
    assertThat(found.get(0)).matches("different\\W+id = 1\\W+amount = 10.00\\W+amount = 11.00");
    assertThat(found.get(1)).matches("extra\\W+id = 2.*amount = 20.00.*");
    assertThat(found.get(2)).matches("missing\\W+id = 7.*amount = 20.00.*");
    assertThat(shop.rows("CALL reconcile('w', 'repair')")).isEqualTo(found);
    assertThat(shop.rows("CALL reconcile('w')")).isEmpty();
    shop.assertCurrent();
  }

  @Test
  void aBackupHasTheRowsAndRebuildsTheState() throws Exception {
    shop.define("");
    shop.run("REFRESH WIDE TABLE w");
    shop.write("UPDATE orders SET amount = 11 WHERE id = 1");
    shop.run("REFRESH WIDE TABLE w", "BACKUP TO 'copy' WITH SECRETS");
    Path copy = shop.folder.resolve("copy");
    Files.copy(shop.folder.resolve("products.csv"), copy.resolve("products.csv"));
    shop.write("DELETE FROM shipments");
    try (Connection restored = DriverManager.getConnection("jdbc:cuboid:" + copy)) {
      assertThat(Sql.rows(restored, "SELECT count(status) FROM w")).containsExactly("2");
      Shop.execute(restored, "REFRESH WIDE TABLE w");
      assertThat(Sql.rows(restored, "SELECT count(status) FROM w")).containsExactly("0");
    }
  }

  @Test
  void oneProcessFollowsAndAServerTakesOver() throws Exception {
    shop.define("");
    Process other =
        Installation.java(
                "-cp",
                System.getProperty("java.class.path"),
                ConvergenceTest.class.getName(),
                shop.folder.toString())
            .start();
    try {
      shop.awaitState("running");
      Sql.assertFails("55000", "Another process", () -> shop.run("START WIDE TABLE w"));
      Server.Options noPorts =
          new Server.Options(InetAddress.getLoopbackAddress(), Map.of(), Optional.empty(), 1);
      try (Server unused =
          Server.start(shop.folder, Settings.of(Map.of(), Map.of()), noPorts, line -> {})) {
        other.destroyForcibly().waitFor();
        shop.write("UPDATE customers SET name = 'after'");
        shop.awaitCurrent("w");
        shop.run("STOP WIDE TABLE w");
        shop.awaitState("stopped");
      }
    } finally {
      other.destroyForcibly();
    }
  }
}
