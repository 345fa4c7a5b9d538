package io.cuboid.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.jdbc.CuboidDataSource;
import io.cuboid.tck.database.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.Statement;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class ConnectionTest extends JdbcTest {
  @Test
  void withAutoCommitOffReadsWorkAndWritesAreRefused() throws SQLException {
    fails("25000", connection::rollback);
    connection.setAutoCommit(false);

    assertThat(row("SELECT 1").getInt(1)).isEqualTo(1);
    fails("0A000", () -> statement.execute("CREATE TABLE t (a INT)"));
    connection.commit();
    connection.rollback();
  }

  @Test
  void whatPoolsAndToolsSetIsAccepted() throws SQLException {
    connection.setClientInfo("ApplicationName", "browser");
    connection.setCatalog(connection.getCatalog());
    connection.setSchema(connection.getSchema());
    connection.setTransactionIsolation(connection.getTransactionIsolation());
    statement.setEscapeProcessing(false);

    assertThat(connection.getClientInfo("ApplicationName")).isEqualTo("browser");
    assertThat(connection.nativeSQL("SELECT 1")).isEqualTo("SELECT 1");
    assertThat(connection.isValid(1)).isTrue();
    fails("0A000", () -> connection.setSchema("files"));
  }

  @Test
  void clientInfoIsASessionValueForATrustedLoginAlone() throws SQLException {
    Sql.inProcess(folder, "CREATE USER admin PASSWORD 'admin secret' ADMIN");
    try (Connection admin = DriverManager.getConnection(url, "admin", "admin secret")) {
      admin.createStatement().execute("CREATE USER portal PASSWORD 'portal secret' TRUSTED");
      admin.createStatement().execute("CREATE USER ann PASSWORD 'ann secret'");
    }
    try (Connection portal = DriverManager.getConnection(url, "portal", "portal secret");
        Connection ann = DriverManager.getConnection(url, "ann", "ann secret")) {
      portal.setClientInfo("tenant", "Oslo");
      assertThat(tenant(portal)).isEqualTo("Oslo");
      portal.setClientInfo(new Properties());
      assertThat(tenant(portal)).isNull();

      ann.setClientInfo("ApplicationName", "browser");
      assertThat((Throwable) ann.getWarnings()).isNull();
      ann.setClientInfo("tenant", "Oslo");
      assertThat(ann.getWarnings().getMessage()).contains("tenant", "TRUSTED");
      assertThat(tenant(ann)).isNull();
    }
  }

  private static String tenant(Connection connection) throws SQLException {
    return first(connection.createStatement().executeQuery("SELECT SESSION_VALUE('tenant')"))
        .getString(1);
  }

  @Test
  void aDataSourceLogsIn() throws SQLException {
    Sql.inProcess(folder, "CREATE USER admin PASSWORD 'p&ss wörd' ADMIN");

    CuboidDataSource source = new CuboidDataSource();
    fails("22023", source::getConnection);
    source.setUrl(url);
    source.setLoginTimeout(60);
    assertThat((Throwable) fails("28000", source::getConnection))
        .isInstanceOf(SQLInvalidAuthorizationSpecException.class);

    source.setUser("admin");
    source.setPassword("p&ss wörd");

    try (Connection other = source.getConnection()) {
      assertThat(other.getMetaData().getUserName()).isEqualTo("admin");
    }
  }

  @Test
  void readOnlyInTheUrlCannotBeUndone() throws SQLException {
    connection.setReadOnly(true);
    fails("25006", () -> statement.execute("CREATE TABLE t (a INT)"));
    connection.setReadOnly(false);
    statement.execute("CREATE TABLE t (a INT)");

    try (Connection other = DriverManager.getConnection(url + "?read_only=true&threads=1")) {
      other.setReadOnly(false);

      assertThat(other.isReadOnly()).isTrue();
      fails("25006", () -> other.createStatement().execute("DROP TABLE t"));
    }
  }

  @Test
  void aScrollableResultIsDowngradedWithAWarning() throws SQLException {
    Statement scrolling =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);

    assertThat(scrolling.getResultSetType()).isEqualTo(ResultSet.TYPE_FORWARD_ONLY);
    assertThat(connection.getWarnings().getMessage()).contains("forward-only");
  }

  @Test
  void closingClosesStatementsAndResults() throws SQLException {
    ResultSet result = row("SELECT 1");

    connection.abort(Runnable::run);

    assertThat(statement.isClosed()).isTrue();
    assertThat(result.isClosed()).isTrue();
    assertThat(connection.isValid(0)).isFalse();
    fails("08003", connection::createStatement);
    fails("55000", result::next);
  }
}
