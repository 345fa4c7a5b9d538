package io.cuboid.tck.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.session.Settings;
import io.cuboid.server.Server;
import io.cuboid.tck.database.Sql;
import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The bound on statements that work at once. */
@Timeout(120)
class AdmissionControlTest {
  private static final String ENDLESS = "SELECT count(*) FROM generate_series(1, 1000000000000)";

  @TempDir Path folder;

  @Test
  void aStatementPastTheBoundWaitsUntilAnotherEnds() throws Exception {
    Server.Options options =
        new Server.Options(
            InetAddress.getLoopbackAddress(),
            Map.of(Server.Protocol.POSTGRES, 0),
            Optional.empty(),
            1);
    try (Server server =
            Server.start(folder, Settings.of(Map.of(), Map.of()), options, line -> {});
        Connection first = connect(server);
        Connection second = connect(server);
        Connection observer = DriverManager.getConnection("jdbc:cuboid:" + folder);
        Statement hasty = second.createStatement()) {
      CompletableFuture<Void> cancelled =
          CompletableFuture.runAsync(
              () -> Sql.assertFails("57014", "", () -> Sql.rows(first, ENDLESS)));
      String find = "SELECT id FROM system.queries WHERE sql = '" + ENDLESS + "'";
      while (Sql.rows(observer, find).isEmpty()) {
        Thread.sleep(10);
      }
      hasty.setQueryTimeout(1);
      Sql.assertFails(
          "57014",
          "",
          () -> {
            // One may slip in while the first statement is between its planning and its first
            // batch.
            while (true) {
              hasty.execute("SELECT 1");
            }
          });

      observer
          .createStatement()
          .execute("CALL cancel_query(" + Sql.rows(observer, find).get(0) + ")");
      cancelled.get();
      assertThat(Sql.rows(second, "SELECT 1")).containsExactly("1");
    }
  }

  private static Connection connect(Server server) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:"
            + server.port(Server.Protocol.POSTGRES)
            + "/cuboid?user=anna");
  }
}
