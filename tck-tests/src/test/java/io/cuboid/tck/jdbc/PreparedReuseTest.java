package io.cuboid.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.planning.PlanningCounters;
import io.cuboid.database.session.Session;
import io.cuboid.database.session.Settings;
import io.cuboid.server.Server;
import io.cuboid.tck.database.Sql;
import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A prepared statement with new arguments is neither parsed nor bound again, on any protocol. */
class PreparedReuseTest {
  @TempDir Path folder;
  private Server server;
  private Connection local;
  private PlanningCounters counters;

  /** The PostgreSQL driver sends Parse and Describe anew for a statement's first runs. */
  enum Client {
    EMBEDDED("jdbc:cuboid:%3$s"),
    CUBOID("jdbc:cuboid://127.0.0.1:%1$d"),
    AVATICA("jdbc:avatica:remote:url=http://127.0.0.1:%1$d"),
    POSTGRES("jdbc:postgresql://127.0.0.1:%2$d/cuboid?user=anna"),
    POSTGRES_NAMED("jdbc:postgresql://127.0.0.1:%2$d/cuboid?user=anna&prepareThreshold=-1");

    private final String url;

    Client(String url) {
      this.url = url;
    }
  }

  @BeforeEach
  void start() throws Exception {
    Sql.inProcess(
        folder,
        "CREATE TABLE t (k INT, n INT)",
        "CREATE VIEW v AS SELECT k, 2 * n AS twice FROM t",
        "CREATE CUBE c AS FACT f (FROM t DIMENSIONS (k AS k) MEASURES (sum(n) AS total))");
    Map<Server.Protocol, Integer> ports =
        Map.of(Server.Protocol.HTTP, 0, Server.Protocol.POSTGRES, 0);
    Server.Options options =
        new Server.Options(InetAddress.getLoopbackAddress(), ports, Optional.empty(), 4);
    server = Server.start(folder, Settings.of(Map.of(), Map.of()), options, line -> {});
    local = DriverManager.getConnection("jdbc:cuboid:" + folder);
    counters = local.unwrap(Session.class).planningCounters();
  }

  @AfterEach
  void stop() throws SQLException {
    try (Server unused = server) {
      local.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachStatementIsParsedAndBoundOnce(Client client) throws SQLException {
    try (Connection connection = connect(client)) {
      List<Long> before = counts();
      PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
      PreparedStatement replace =
          connection.prepareStatement("INSERT INTO t REPLACE WHERE k = ? SELECT ?, max(n) FROM t");
      PreparedStatement update = connection.prepareStatement("UPDATE t SET n = n + ? WHERE k = ?");
      PreparedStatement view =
          connection.prepareStatement("SELECT twice FROM v WHERE k = ? AND twice > ?");
      PreparedStatement cube =
          connection.prepareStatement("SELECT total FROM c WHERE k BETWEEN ? AND ?");
      PreparedStatement delete = connection.prepareStatement("DELETE FROM t WHERE k IN (?, ?)");
      for (int k = 1; k <= 8; k++) {
        assertThat(with(insert, k, 10 * k).executeUpdate()).isOne();
        assertThat(with(replace, k, k).executeUpdate()).isOne();
        assertThat(with(update, k, k).executeUpdate()).isOne();
        assertThat(with(view, k, 0).getMetaData().getColumnLabel(1)).isEqualTo("twice");
        assertThat(Sql.rows(view.executeQuery())).containsExactly("" + 22 * k);
        assertThat(Sql.rows(with(cube, k, k).executeQuery())).containsExactly("" + 11 * k);
        assertThat(with(delete, k, -k).executeUpdate()).isOne();
      }
      with(insert, 1, 1).addBatch();
      with(insert, 2, 2).addBatch();
      assertThat(insert.executeBatch()).containsExactly(1, 1);

      // REPLACE WHERE has three queries: the new rows, their check, and the old rows.
      assertThat(counts()).containsExactly(before.get(0) + 6, before.get(1) + 8);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRunSeesDefinitionsAndVariablesAsTheyAreThen(Client client) throws SQLException {
    try (Connection connection = connect(client);
        Statement statement = connection.createStatement()) {
      statement.execute("INSERT INTO t VALUES (1, 10)");
      statement.execute("SET VARIABLE bonus = '1'");
      PreparedStatement query =
          connection.prepareStatement(
              "SELECT twice + ${bonus} AS paid FROM v WHERE k BETWEEN ? AND ?");
      PreparedStatement update = connection.prepareStatement("UPDATE t SET n = ? WHERE k = ?");
      assertThat(with(update, 20, 1).executeUpdate()).isOne();
      assertThat(Sql.rows(with(query, 0, 5).executeQuery())).containsExactly("41");

      statement.execute("SET VARIABLE bonus = '2'");
      assertThat(Sql.rows(query.executeQuery())).containsExactly("42");

      statement.execute("CREATE OR REPLACE TABLE t AS SELECT 'new' AS note, 7 AS n, 1 AS k");
      statement.execute("CREATE OR REPLACE VIEW v AS SELECT k, 3 * n AS twice FROM t");
      assertThat(with(update, 30, 1).executeUpdate()).isOne();
      assertThat(Sql.rows(query.executeQuery())).containsExactly("92");
      assertThat(Sql.rows(local, "SELECT * FROM t")).containsExactly("new | 30 | 1");
    }
  }

  @Test
  void preparingATextAgainDescribesItAsItIsThen() throws SQLException {
    String sql = "SELECT * FROM t WHERE k = ?";
    assertThat(local.prepareStatement(sql).getMetaData().getColumnCount()).isEqualTo(2);

    Sql.inProcess(folder, "CREATE OR REPLACE TABLE t (k DATE)");
    PreparedStatement again = local.prepareStatement(sql);
    assertThat(again.getMetaData().getColumnCount()).isOne();
    assertThat(again.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);

    Sql.inProcess(folder, "DROP TABLE t CASCADE");
    Sql.assertFails("42P01", "Unknown table 't'", () -> local.prepareStatement(sql));
  }

  @Test
  void aCubeAndItsRollupAreBoundOnceBetweenCommits() throws SQLException {
    Sql.inProcess(
        folder, "INSERT INTO t VALUES (1, 10), (2, 20)", "CREATE ROLLUP r ON c GROUP BY k");
    long before = counters.modelsBound().sum();
    PreparedStatement query =
        local.prepareStatement("SELECT sum(total) FROM c WHERE k BETWEEN ? AND ?");

    assertThat(Sql.rows(with(query, 1, 1).executeQuery())).containsExactly("10");
    assertThat(Sql.rows(with(query, 1, 2).executeQuery())).containsExactly("30");
    assertThat(counters.modelsBound().sum()).isEqualTo(before + 2);

    Sql.inProcess(folder, "INSERT INTO t VALUES (2, 5)");
    assertThat(Sql.rows(query.executeQuery())).containsExactly("35");
  }

  @Test
  void aRunSeesSessionValuesAsTheyAreThen() throws SQLException {
    Sql.inProcess(
        folder,
        "INSERT INTO t VALUES (1, 10), (2, 20)",
        "CREATE CUBE mine AS FACT f (FROM (SELECT * FROM t WHERE k || '' = SESSION_VALUE('k')) s DIMENSIONS (k AS k) MEASURES (sum(n) AS total))");
    PreparedStatement query =
        local.prepareStatement(
            "SELECT SESSION_VALUE('k'), sum(total) FROM mine WHERE k BETWEEN ? AND ?");

    for (int k = 1; k <= 2; k++) {
      local.setClientInfo("k", "" + k);
      assertThat(Sql.rows(with(query, 0, 5).executeQuery())).containsExactly(k + " | " + 10 * k);
    }
  }

  @Test
  void aStatementKeepsItsBindingHoweverManyOthersArePrepared() throws SQLException {
    PreparedStatement first = local.prepareStatement("SELECT count(*) FROM t WHERE k IN (?, ?)");
    for (int other = 0; other < 300; other++) {
      local.prepareStatement("SELECT " + other).close();
    }
    List<Long> before = counts();

    assertThat(Sql.rows(with(first, 1, 2).executeQuery())).containsExactly("0");
    assertThat(counts()).isEqualTo(before);
  }

  private Connection connect(Client client) throws SQLException {
    return DriverManager.getConnection(
        client.url.formatted(
            server.port(Server.Protocol.HTTP), server.port(Server.Protocol.POSTGRES), folder));
  }

  private List<Long> counts() {
    return List.of(counters.parsed().sum(), counters.bound().sum());
  }

  private static PreparedStatement with(PreparedStatement statement, int first, int second)
      throws SQLException {
    statement.setInt(1, first);
    statement.setInt(2, second);
    return statement;
  }
}
