package io.cuboid.tck.access;

import static io.cuboid.tck.access.Shop.outcome;
import static io.cuboid.tck.access.Shop.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.database.session.Session;
import io.cuboid.server.net.HttpLimits;
import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.tck.access.Protocols.Protocol;
import io.cuboid.tck.database.Sql;
import io.cuboid.tck.jdbc.Served;
import io.cuboid.tck.server.postgres.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** No user can keep an admin out. */
@Timeout(120)
class BusyServerTest {
  private static final String ENDLESS =
      "SELECT count(*) AS n FROM many a, many b, many c, many d WHERE a.n + b.n <> c.n + d.n";

  @TempDir Path folder;
  private final ExecutorService background = Executors.newCachedThreadPool();

  @BeforeEach
  void build() throws IOException, SQLException {
    Files.writeString(folder.resolve("many.csv"), "n\n" + "1\n2\n".repeat(1000));
    Sql.inProcess(
        folder,
        "CREATE TABLE t AS SELECT 1 AS a",
        "CREATE USER boss PASSWORD 'boss word' ADMIN",
        "CREATE USER ann PASSWORD 'ann word'",
        "GRANT SELECT ON many TO ann",
        "GRANT SELECT ON t TO ann");
  }

  @AfterEach
  void stop() {
    background.shutdown();
  }

  @Test
  void anAdminWaitsForNoTurnAndForNoLoad() throws Exception {
    try (Protocols server = new Protocols(folder, 2)) {
      Connection boss = server.connect(Protocol.POSTGRES, "boss");
      List<Future<String>> running = new ArrayList<>();
      for (String sql : List.of("CREATE TABLE mine AS " + ENDLESS, ENDLESS, ENDLESS)) {
        Connection ann = server.connect(Protocol.AVATICA, "ann");
        running.add(background.submit(() -> outcome(ann, sql)));
        awaitRows(
            boss,
            "SELECT 1 FROM system.queries WHERE user_name = 'ann' AND sql <> '' HAVING count(*) = "
                + running.size());
      }
      awaitRows(boss, "SELECT 1 FROM system.queries WHERE state = 'waiting'");

      assertThat(outcome(boss, "SELECT a FROM t")).isEqualTo("1");
      run(boss, "REVOKE SELECT ON t FROM ann");

      assertThat(outcome(server.connect(Protocol.IN_PROCESS, "ann"), "SELECT a FROM t"))
          .startsWith("42501");
      assertThat(running).noneMatch(Future::isDone);
      run(boss, "ALTER USER ann LOCK");
      for (Future<String> statement : running) {
        assertThat(statement.get()).matches("(57014|28000) .*has been locked.*");
      }
    }
  }

  @Test
  void aLoadKeepsTheRightsThatChangedWhileItRan() throws Exception {
    try (Shop shop = new Shop(folder)) {
      Connection ann = shop.as("ann");
      assertThat(
              whileLoading(
                  ann,
                  "CREATE TABLE mine AS SELECT a AS a FROM t",
                  shop.boss,
                  "REVOKE SELECT ON many FROM ann"))
          .isEmpty();
      assertThat(outcome(ann, "SELECT * FROM mine")).isEqualTo("1");
      assertThat(outcome(ann, "SELECT * FROM many")).startsWith("42501");

      run(shop.boss, "GRANT INSERT ON t TO ann");
      assertThat(
              whileLoading(
                  ann, "INSERT INTO t SELECT a FROM t", shop.boss, "REVOKE INSERT ON t FROM ann"))
          .startsWith("42501");
      assertThat(outcome(ann, "SELECT count(*) FROM t")).isEqualTo("1");
    }
  }

  @Test
  void aWriteFailsIfARuleThatItReliedOnChangedWhileItRan() throws SQLException {
    try (Shop shop = new Shop(folder)) {
      Connection ann = shop.as("ann");
      run(
          shop.boss,
          "CREATE TABLE pay AS SELECT 1 AS a, 2 AS sal",
          "CREATE VIEW v AS SELECT * FROM pay",
          "GRANT SELECT ON v TO ann",
          "GRANT INSERT, UPDATE, DELETE ON t TO ann");
      String policy = "CREATE POLICY p ON t TO ann USING (a = 9)";
      for (String write :
          List.of(
              "INSERT INTO t SELECT a FROM v",
              "DELETE FROM t WHERE a > 0",
              "UPDATE t SET a = a + 1")) {
        assertThat(whileLoading(ann, write, shop.boss, policy)).as(write).startsWith("42501");
        run(shop.boss, "DROP POLICY p");
      }
      assertThat(outcome(ann, "SELECT * FROM t")).isEqualTo("1");

      String copy = "CREATE OR REPLACE TABLE mine AS SELECT * FROM v";
      assertThat(whileLoading(ann, copy, shop.boss, "GRANT INSERT ON pay TO ann")).isEmpty();
      for (String change :
          List.of(
              "RESTRICT pay (sal)",
              "CREATE POLICY p ON pay TO ann USING (a = 1)",
              "REVOKE SELECT ON v FROM ann")) {
        assertThat(whileLoading(ann, copy, shop.boss, change))
            .as(change)
            .startsWith("42501")
            .contains("while it ran");
      }
    }
  }

  @Test
  void noCommitWaitsForTheSubqueryOfANewPolicy() throws SQLException {
    try (Shop shop = new Shop(folder)) {
      String policy = "CREATE POLICY p ON t TO ann USING (a IN (SELECT n FROM many))";
      assertThat(whileLoading(shop.as("boss"), policy, shop.boss, "INSERT INTO t VALUES (2), (3)"))
          .isEmpty();
      assertThat(outcome(shop.as("ann"), "SELECT a FROM t ORDER BY a")).isEqualTo("1; 2");
    }
  }

  /** The outcome of a load that is held at its first read until the admin's change is done. */
  private static String whileLoading(Connection user, String load, Connection boss, String change)
      throws SQLException {
    AtomicBoolean changed = new AtomicBoolean();
    user.unwrap(Session.class)
        .setScanListener(
            (plan, splits) -> {
              if (!changed.getAndSet(true)) {
                assertThat(outcome(boss, change)).isEmpty();
              }
              return splits;
            });
    return outcome(user, load);
  }

  @Test
  void adminsConnectToAFullServer() throws IOException, SQLException {
    Duration patience = Duration.ofMinutes(1);
    try (Served http =
            Served.of(folder, Optional.empty(), new HttpLimits(1, patience, patience, patience));
        PostgresServer postgres =
            new PostgresServer(
                folder, Optional.empty(), new PostgresLimits(1, patience, patience, patience));
        Connection first = DriverManager.getConnection(http.url(), "ann", "ann word");
        Connection second = postgres.connect("user=ann", "password=ann+word")) {
      assertThatThrownBy(() -> DriverManager.getConnection(http.url(), "ann", "ann word"))
          .hasMessageContaining("limit");
      try (Connection byHttp = DriverManager.getConnection(http.url(), "boss", "boss word");
          Connection byPostgres = postgres.connect("user=boss", "password=boss+word")) {
        assertThat(List.of(first, second, byHttp, byPostgres))
            .allMatch(each -> outcome(each, "SELECT 1").equals("1"));
      }
    }
  }

  private static void awaitRows(Connection connection, String sql)
      throws SQLException, InterruptedException {
    while (Sql.rows(connection, sql).isEmpty()) {
      Thread.sleep(10);
    }
  }
}
