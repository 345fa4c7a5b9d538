package io.cuboid.tck.access;

import static io.cuboid.tck.access.Shop.outcome;
import static io.cuboid.tck.access.Shop.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.cuboid.tck.access.Protocols.Protocol;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Policies on writes and in plans, and how long the session values that they read last. */
class PoliciesTest extends ShopTest {

  @Test
  void aWriteStaysWithinTheWritersRows() throws SQLException {
    run(boss, "GRANT INSERT, UPDATE ON sales TO readers", "UNRESTRICT sales (buyer, cost)");
    Connection east = shop.as("east");
    String all = "SELECT region, count(*), sum(amount) FROM sales GROUP BY 1 ORDER BY 1";
    for (String write :
        List.of(
            "INSERT INTO sales (region) VALUES ('East'), ('West')",
            "INSERT INTO sales (amount) VALUES (1)",
            "INSERT INTO sales (region) SELECT 'West' FROM sales",
            "UPDATE sales SET region = 'West' WHERE amount = 1",
            "UPDATE sales SET region = NULL")) {
      assertThat(outcome(east, write))
          .as(write)
          .startsWith("42501")
          .contains("outside the row policies");
    }
    assertThat(outcome(shop.as("west"), "INSERT INTO sales (region) VALUES ('West')"))
        .startsWith("42501");
    try (PreparedStatement batch = east.prepareStatement("INSERT INTO sales (region) VALUES (?)")) {
      for (String region : List.of("East", "West", "East")) {
        batch.setString(1, region);
        batch.addBatch();
      }
      assertThatThrownBy(batch::executeBatch).hasFieldOrPropertyWithValue("SQLState", "42501");
    }
    assertThat(outcome(boss, all)).isEqualTo("East 4 10; West 2 777700");

    run(
        east,
        "INSERT INTO sales (region, amount) VALUES ('East', 5)",
        "UPDATE sales SET amount = amount + 1");
    assertThat(outcome(boss, all)).isEqualTo("East 5 20; West 2 777700");
  }

  @Test
  void aPlanShowsAPolicysTextAndNotWhatItRead() throws SQLException {
    String condition = "(city NOT IN (SELECT city FROM blocked))";
    run(
        boss,
        "CREATE TABLE blocked AS SELECT 'secret city' AS city",
        "CREATE OR REPLACE POLICY east_rows ON sales TO east USING " + condition,
        "CREATE OR REPLACE POLICY east_rows ON trade TO east USING " + condition);
    Connection east = shop.as("east");
    for (String explain : List.of("EXPLAIN ", "EXPLAIN ANALYZE ")) {
      for (String query :
          List.of(
              "SELECT * FROM sales",
              "SELECT * FROM all_sales WHERE CAST(code AS INT) = 1",
              "SELECT MEASURE(revenue) FROM trade",
              "SELECT * FROM sales_sums",
              "CALL olap('over_sales', '{group: [\"city\"]}')")) {
        assertThat(outcome(east, explain + query))
            .as(query)
            .contains("Scan main.", "east_rows USING " + condition)
            .doesNotContain("secret");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void resetAndTheEndOfATransactionTakeAValueAway(Protocol protocol)
      throws IOException, SQLException {
    run(boss, "CREATE USER portal PASSWORD 'portal word' TRUSTED");
    try (Protocols server = new Protocols(folder, 4)) {
      Connection portal = server.connect(protocol, "portal");
      for (String reset : List.of("RESET tenant", "RESET ALL")) {
        run(portal, "SET SESSION tenant = 'Oslo'", reset);
        assertThat(tenant(portal)).isEqualTo("null");
      }
      run(portal, "SET SESSION tenant = 'Oslo'", "SET batch_rows = 7", "RESET batch_rows");
      assertThat(
              outcome(
                  portal,
                  "SELECT 1 FROM system.settings WHERE name = 'batch_rows' AND \"value\" = '7'"))
          .isEmpty();
      assertThat(outcome(portal, "SET LOCAL tenant = 'Rome'")).contains("none is open");
      assertThat(tenant(portal)).isEqualTo("Oslo");

      portal.setAutoCommit(false);
      for (Executable end :
          List.<Executable>of(portal::commit, portal::rollback, () -> portal.setAutoCommit(true))) {
        run(portal, "SET LOCAL tenant = 'Rome'");
        assertThat(tenant(portal)).isEqualTo("Rome");
        assertDoesNotThrow(end);
        assertThat(tenant(portal)).isEqualTo("Oslo");
      }
      if (protocol == Protocol.POSTGRES) {
        run(
            portal,
            "BEGIN",
            "SET LOCAL tenant = 'Rome'",
            "SAVEPOINT s",
            "SET LOCAL tenant = 'Bern'",
            "ROLLBACK TO s");
        assertThat(tenant(portal)).isEqualTo("Rome");
      }
      assertThat(outcome(server.connect(protocol, "east"), "SET LOCAL tenant = 'West'"))
          .startsWith("42501");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "AVATICA"})
  void valuesEndWithAPooledRequest(Protocol protocol) throws IOException, SQLException {
    try (Protocols server = new Protocols(folder, 4)) {
      Connection pooled = server.connect(protocol, "boss");
      pooled.beginRequest();
      run(pooled, "SET SESSION tenant = 'Oslo'");
      pooled.setClientInfo("shop", "7");
      pooled.setClientInfo("ApplicationName", "portal");
      pooled.endRequest();

      assertThat(outcome(pooled, "SELECT SESSION_VALUE('tenant'), SESSION_VALUE('shop')"))
          .isEqualTo("null null");
      assertThat(pooled.getClientInfo()).containsOnlyKeys("ApplicationName");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "AVATICA"})
  void valuesEndWhenHikariTakesTheConnectionBack(Protocol protocol)
      throws IOException, SQLException {
    try (Protocols server = new Protocols(folder, 4)) {
      HikariConfig config = new HikariConfig();
      config.setDataSource(new SingleConnectionDataSource(server.connect(protocol, "boss"), false));
      config.setMaximumPoolSize(1);
      try (HikariDataSource pool = new HikariDataSource(config)) {
        try (Connection first = pool.getConnection()) {
          run(first, "SET SESSION tenant = 'Oslo'");
          first.setClientInfo("shop", "7");
          first.clearWarnings();
          assertThat(tenant(first)).isEqualTo("Oslo");
        }
        try (Connection next = pool.getConnection()) {
          assertThat(outcome(next, "SELECT SESSION_VALUE('tenant'), SESSION_VALUE('shop')"))
              .isEqualTo("null null");
        }
      }
    }
  }

  private static String tenant(Connection connection) {
    return outcome(connection, "SELECT SESSION_VALUE('tenant')");
  }
}
