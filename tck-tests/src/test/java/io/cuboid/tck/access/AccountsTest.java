package io.cuboid.tck.access;

import static io.cuboid.tck.access.Shop.outcome;
import static io.cuboid.tck.access.Shop.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.tck.access.Protocols.Protocol;
import io.cuboid.tck.cli.Outcome;
import io.cuboid.tck.database.Sql;
import io.cuboid.tck.server.page.ApiClient;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How logins end, and how an account is locked, dropped and recovered. */
@Timeout(120)
class AccountsTest extends ShopTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER USER east PASSWORD 'reset'",
        "CREATE OR REPLACE USER east PASSWORD 'reset'",
        "ALTER USER east LOCK"
      })
  void aChangedAccountLosesItsSessionsCookiesAndResults(String change) throws Exception {
    try (Protocols server = new Protocols(folder, 4)) {
      List<Connection> sessions = new ArrayList<>();
      for (Protocol protocol : Protocol.values()) {
        sessions.add(server.connect(protocol, "east"));
      }
      ApiClient browser = server.browser("east");
      run(sessions.get(0), "SET batch_rows = 1");
      ResultSet open = sessions.get(0).createStatement().executeQuery("SELECT day FROM sales");

      run(boss, change);

      assertThatThrownBy(() -> Sql.rows(open)).hasFieldOrPropertyWithValue("SQLState", "57014");
      for (Connection session : sessions) {
        assertThat(outcome(session, "ALTER USER east PASSWORD 'east word'")).startsWith("28000");
        assertThat(session.isValid(10)).isFalse();
      }
      assertThat(browser.send("tables", "{}").statusCode()).isEqualTo(401);
    }
  }

  @Test
  void whoeverChangesTheirOwnPasswordKeepsOnlyThatConnection() throws SQLException {
    Connection changing = shop.as("east");
    Connection other = shop.as("east");
    run(changing, "ALTER USER east PASSWORD 'new'");
    assertThat(outcome(changing, "SELECT CURRENT_USER()")).isEqualTo("east");
    assertThat(outcome(other, "SELECT 1")).startsWith("28000");
  }

  @Test
  void aLockedUserStaysOutWhileTheirViewsWork() throws SQLException {
    Connection before = shop.as("west");
    run(before, "CREATE VIEW of_west AS SELECT sum(amount) FROM sales");
    run(boss, "GRANT SELECT ON of_west TO east", "ALTER USER west LOCK");
    assertThatThrownBy(() -> shop.as("west")).hasMessage("The user or the password is wrong");
    assertThat(outcome(shop.as("east"), "SELECT * FROM of_west")).isEqualTo("10");
    assertThat(outcome(boss, "SELECT name FROM system.users WHERE is_locked")).isEqualTo("west");
    assertThat(outcome(boss, "ALTER USER boss LOCK")).contains("The last admin");

    run(boss, "ALTER USER west UNLOCK");
    assertThat(outcome(shop.as("west"), "SELECT 1")).isEqualTo("1");
    assertThat(outcome(before, "SELECT 1")).startsWith("28000");
  }

  @Test
  void whatAUserOwnsIsHandedOver() throws SQLException {
    run(boss, "GRANT SELECT ON facts TO west");
    run(
        shop.as("west"),
        "CREATE VIEW plain AS SELECT 1",
        "CREATE VIEW of_facts AS SELECT sum(amount) FROM facts");
    assertThat(outcome(boss, "DROP USER west")).contains("REASSIGN OWNED", "CASCADE", "LOCK");
    Connection east = shop.as("east");
    assertThat(outcome(east, "REASSIGN OWNED BY west TO east")).startsWith("42501");

    run(boss, "REASSIGN OWNED BY west TO east", "DROP USER west");

    assertThat(outcome(east, "SELECT * FROM plain")).isEqualTo("1");
    assertThat(outcome(east, "SELECT * FROM of_facts")).startsWith("42501");
  }

  @Test
  void cascadeDropsWhatAUserOwnsAndNothingOfOthers() throws SQLException {
    run(
        shop.as("west"),
        "CREATE TABLE t AS SELECT 1 AS a",
        "CREATE VIEW v AS SELECT * FROM t",
        "CREATE REPORT r AS '{}'");
    run(boss, "CREATE VIEW on_top AS SELECT * FROM v", "GRANT SELECT ON v TO east");
    assertThat(outcome(boss, "DROP USER west CASCADE")).startsWith("42893").contains("on_top");

    run(boss, "DROP VIEW on_top");
    assertThat(outcome(boss, "DROP USER west CASCADE"))
        .isEqualTo("warning: Also dropped the table 't', the view 'v', the report 'r'");
    run(
        boss,
        "CREATE TABLE t (a INT)",
        "CREATE VIEW v AS SELECT 77",
        "DROP USER IF EXISTS west CASCADE");
    assertThat(outcome(shop.as("east"), "SELECT * FROM v")).startsWith("42501");
  }

  @Test
  void whoeverCanWriteTheFolderResetsAnAdmin() throws SQLException {
    assertThat(Outcome.withInput("found\n", "reset-admin", folder.toString(), "east").err())
        .contains("the admins are boss");
    assertThat(Outcome.withInput("", "reset-admin", folder.toString(), "boss").err())
        .contains("cannot be empty");

    assertThat(Outcome.withInput("found\n", "reset-admin", folder.toString(), "Boss").status())
        .isZero();

    assertThat(outcome(boss, "SELECT 1")).startsWith("28000");
    assertThat(
            outcome(
                shop.connect("boss", "found"),
                "SELECT event, user_name, detail FROM system.audit WHERE client = 'reset-admin'"))
        .startsWith("change boss The password of the admin 'boss' was reset without a login")
        .doesNotContain("found");
  }
}
