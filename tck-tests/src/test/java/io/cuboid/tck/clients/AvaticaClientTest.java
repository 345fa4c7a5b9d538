package io.cuboid.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.tck.database.Sql;
import io.cuboid.tck.jdbc.Served;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Properties;
import org.apache.calcite.avatica.remote.Driver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Avatica's own remote driver, which holds the HTTP server to the protocol. */
class AvaticaClientTest {
  @TempDir Path folder;
  private Served server;
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void connect() throws Exception {
    server = Served.of(folder);
    connection = connect(new Properties());
    statement = connection.createStatement();
    statement.execute(
        "CREATE TABLE t (id INT, amount DECIMAL(8,2), note VARCHAR, day DATE, seen TIMESTAMP,"
            + " raw VARBINARY, ok BOOLEAN, share DOUBLE)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    try (Served unused = server) {
      connection.close();
    }
  }

  @Test
  void valuesGoInAndComeOut() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    insert.setInt(1, 7);
    insert.setBigDecimal(2, new BigDecimal("12.50"));
    insert.setString(3, "好");
    insert.setDate(4, Date.valueOf("2024-02-29"));
    insert.setTimestamp(5, Timestamp.valueOf("2024-02-29 01:02:03.456"));
    insert.setBytes(6, new byte[] {0, -1});
    insert.setBoolean(7, true);
    insert.setNull(8, Types.DOUBLE);
    assertThat(insert.executeUpdate()).isEqualTo(1);

    PreparedStatement query = connection.prepareStatement("SELECT * FROM t WHERE id = ?");
    query.setLong(1, 7);
    ResultSet row = query.executeQuery();

    assertThat(row.next()).isTrue();
    assertThat(row.getBigDecimal("amount")).isEqualTo("12.50");
    assertThat(row.getString("note")).isEqualTo("好");
    assertThat(row.getDate("day")).hasToString("2024-02-29");
    assertThat(row.getTimestamp("seen")).hasToString("2024-02-29 01:02:03.456");
    assertThat(row.getBytes("raw")).containsExactly(0, -1);
    assertThat(row.getBoolean("ok")).isTrue();
    assertThat(row.getObject("share")).isNull();
    assertThat(row.next()).isFalse();
  }

  @Test
  void batchesAndResultsOfSeveralFramesWork() throws SQLException {
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t (id) VALUES (?)");
    for (int id = 1; id <= 250; id++) {
      insert.setInt(1, id);
      insert.addBatch();
    }
    assertThat(insert.executeBatch()).hasSize(250).containsOnly(1);
    statement.addBatch("DELETE FROM t WHERE id > 240");
    assertThat(statement.executeBatch()).containsExactly(10);

    assertThat(sum(connection.prepareStatement("SELECT id FROM t").executeQuery()))
        .isEqualTo(240 * 241 / 2);
    statement.setMaxRows(3);
    assertThat(sum(statement.executeQuery("SELECT id FROM t ORDER BY id"))).isEqualTo(6);
  }

  @Test
  void metadataIsListed() throws SQLException {
    DatabaseMetaData metaData = connection.getMetaData();
    ResultSet columns = metaData.getColumns(null, "main", "t", "amount");

    assertThat(columns.next()).isTrue();
    assertThat(columns.getString("TYPE_NAME")).isEqualTo("DECIMAL");
    assertThat(metaData.getTables(null, "main", "%", new String[] {"TABLE"}).next()).isTrue();
    assertThat(metaData.getCatalogs().next()).isFalse();
    assertThat(metaData.getSQLKeywords()).contains("QUALIFY");
    assertThat(connection.getSchema()).isEqualTo("main");
  }

  @Test
  void itLogsInAndIsToldOfFailures() throws SQLException {
    Sql.inProcess(folder, "CREATE USER admin PASSWORD 'admin secret' ADMIN");
    Properties login = new Properties();
    login.setProperty("user", "admin");
    assertThatThrownBy(() -> connect(login)).hasMessageContaining("password");
    login.setProperty("password", "admin secret");

    try (Connection admin = connect(login)) {
      assertThatThrownBy(() -> admin.createStatement().executeQuery("SELECT idd FROM t"))
          .hasMessageContaining("did you mean 'id'");
    }
  }

  private Connection connect(Properties login) throws SQLException {
    return new Driver()
        .connect("jdbc:avatica:remote:url=http://127.0.0.1:" + server.server().port(), login);
  }

  private static long sum(ResultSet rows) throws SQLException {
    long sum = 0;
    while (rows.next()) {
      sum += rows.getLong(1);
    }
    return sum;
  }
}
