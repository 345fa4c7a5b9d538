package io.cuboid.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DatabaseMetaDataTest extends JdbcTest {
  private DatabaseMetaData metaData;

  @BeforeEach
  void createTables() throws SQLException, IOException {
    statement.execute(
        "CREATE TABLE Order_Line (id INT NOT NULL, amount DECIMAL(8,2), note VARCHAR)");
    statement.execute("CREATE TABLE orderXline (id INT)");
    statement.execute("CREATE VIEW big AS SELECT id FROM order_line");
    Files.writeString(folder.resolve("stores.csv"), "id,city\n1,Oslo\n");
    metaData = connection.getMetaData();
  }

  @Test
  void schemasAndTablesComeInTheSpecifiedOrder() throws SQLException {
    assertThat(read(metaData.getCatalogs(), "TABLE_CAT")).isEmpty();
    assertThat(read(metaData.getSchemas(), "TABLE_SCHEM")).isSorted().contains("files", "main");
    ResultSet tables = metaData.getTables(null, null, "%", new String[] {"TABLE", "VIEW"});
    assertThat(read(tables, "TABLE_TYPE", "TABLE_SCHEM", "TABLE_NAME"))
        .containsExactly(
            "TABLE files stores",
            "TABLE main Order_Line",
            "TABLE main orderXline",
            "VIEW main big");
  }

  @Test
  void patternsHaveWildcardsAndAnEscapeAndIgnoreCase() throws SQLException {
    assertThat(tables("order_line")).containsExactly("Order_Line", "orderXline");
    assertThat(tables("ORDER\\_LINE")).containsExactly("Order_Line");
    assertThat(tables("%i%g")).containsExactly("big");
    assertThat(tables("b.g")).isEmpty();
    assertThat(read(metaData.getTables("other", null, null, null), "TABLE_NAME")).isEmpty();
  }

  @Test
  void columnsHavePlainTypeNamesAndTheirPlaces() throws SQLException {
    ResultSet columns = metaData.getColumns(null, "main", "order\\_line", null);
    assertThat(columns.getMetaData().getColumnCount()).isEqualTo(24);
    assertThat(
            read(
                columns,
                "ORDINAL_POSITION",
                "COLUMN_NAME",
                "DATA_TYPE",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "IS_NULLABLE"))
        .containsExactly(
            "1 id 4 INTEGER 10 0 NO",
            "2 amount 3 DECIMAL 8 2 YES",
            "3 note 12 VARCHAR 2147483647 null YES");
    assertThat(first(metaData.getColumns(null, "files", null, "ci%")).getInt(17)).isEqualTo(2);
  }

  @Test
  void whatIsBrokenFailsOnlyTheListingThatNamesIt() throws SQLException, IOException {
    Files.writeString(folder.resolve("ragged.csv"), "a,b\n1,2\n3,\"4\n");
    // A server that hangs up on everyone.
    try (ServerSocket down = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      new Thread(() -> hangUp(down)).start();
      Sql.inProcess(
          folder,
          "CREATE SOURCE logs TYPE elasticsearch OPTIONS (url 'http://127.0.0.1:%d')"
              .formatted(down.getLocalPort()));

      assertThat(read(metaData.getColumns(null, null, null, "city"), "TABLE_NAME"))
          .containsExactly("stores");
      assertThat(connection.getWarnings().getMessage()).contains("logs");
      fails("08", () -> metaData.getTables(null, "logs", null, null));
      fails("22", () -> metaData.getColumns(null, "files", "ragged", null));
    }
  }

  @Test
  void typesProceduresAndFunctionsAreListed() throws SQLException {
    assertThat(read(metaData.getTypeInfo(), "TYPE_NAME"))
        .hasSize(13)
        .startsWith("TINYINT", "BIGINT");
    assertThat(read(metaData.getProcedures(null, null, "olap"), "PROCEDURE_NAME"))
        .containsExactly("olap");
    assertThat(
            read(
                metaData.getProcedureColumns(null, null, "olap", null),
                "ORDINAL_POSITION",
                "TYPE_NAME"))
        .containsExactly("1 VARCHAR", "2 VARCHAR");
    assertThat(read(metaData.getFunctions(null, null, null), "FUNCTION_NAME"))
        .isSorted()
        .contains("sum", "year")
        .doesNotContain("+");
    assertThat(metaData.getImportedKeys(null, "main", "big").findColumn("DEFERRABILITY"))
        .isEqualTo(14);
  }

  @Test
  void capabilitiesAreCuboidsOwn() throws SQLException {
    assertThat(metaData.getDatabaseProductName()).isEqualTo("Cuboid");
    assertThat(metaData.getConnection()).isSameAs(connection);
    assertThat(metaData.isReadOnly()).isFalse();
    assertThat(metaData.nullsAreSortedAtEnd()).isTrue();
    assertThat(metaData.storesUpperCaseIdentifiers()).isFalse();
    assertThat(metaData.supportsTransactions()).isFalse();
  }

  private List<String> tables(String pattern) throws SQLException {
    return read(metaData.getTables(null, "main", pattern, null), "TABLE_NAME");
  }

  private static void hangUp(ServerSocket server) {
    try {
      while (true) {
        server.accept().close();
      }
    } catch (IOException expected) {
      // The test has closed the server.
    }
  }
}
