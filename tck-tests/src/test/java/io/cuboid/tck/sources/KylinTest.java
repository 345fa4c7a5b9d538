package io.cuboid.tck.sources;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to Kylin, in each version's protocol. */
@ParameterizedClass
@ValueSource(ints = {4, 5})
@Timeout(180)
class KylinTest {
  private static final String BY_REGION =
      "SELECT region, count(*), sum(amount) FROM k.sales GROUP BY region";

  private final int version;
  private FakeKylin kylin;
  private Database database;

  KylinTest(int version) {
    this.version = version;
  }

  @BeforeEach
  void start() throws Exception {
    kylin = new FakeKylin(version);
    kylin.execute(
        "CREATE TABLE SALES (REGION VARCHAR, SOLD DATE, BUYER INT, AMOUNT DECIMAL(19,4), TAGS INT[])",
        """
        INSERT INTO SALES VALUES ('East', '2024-01-31', 1, 10, [1]), ('East', '2024-01-31', 1, 10, [1]),
          ('East', '2024-02-01', 2, 1, NULL), ('east', '2024-02-01', 2, 0.5, NULL), (NULL, NULL, NULL, NULL, NULL)
        """);
    database = new Database("CREATE SOURCE k " + FakeKylin.source(kylin.port(), ""));
  }

  @AfterEach
  void stop() throws SQLException {
    database.close();
    kylin.close();
  }

  @Test
  void kylinsOwnDriverTakesTheFakeForKylin() throws SQLException {
    ForeignDriver driver = new ForeignDriver("kylin" + version, "org.apache.kylin.jdbc.Driver");
    String url = "jdbc:kylin://127.0.0.1:" + kylin.port() + "/" + FakeKylin.PROJECT;
    try (Database theirs = new Database(driver.connect(url, "analyst", FakeKylin.PASSWORD))) {
      List<String> columns = new ArrayList<>();
      try (ResultSet listed =
          theirs.connection.getMetaData().getColumns(null, "DEFAULT", "SALES", "%")) {
        while (listed.next()) {
          columns.add(
              listed.getString("COLUMN_NAME") + " " + JDBCType.valueOf(listed.getInt("DATA_TYPE")));
        }
      }
      assertThat(columns).contains("REGION VARCHAR", "SOLD DATE", "AMOUNT DECIMAL");
      List<String> ours = database.lines(BY_REGION);
      assertThat(theirs.lines(kylin.queries.get(0)))
          .hasSize(3)
          .containsExactlyInAnyOrderElementsOf(ours);
    }
  }

  @Test
  void sendsOneGroupedQuery() throws SQLException {
    String query =
        "SELECT region, count(*), sum(amount), avg(amount) FROM k.sales"
            + " WHERE region IN ('East', 'east') AND sold >= DATE '2024-01-01' GROUP BY region";
    String sent =
        "SELECT \"REGION\", COUNT(*), SUM(\"AMOUNT\"), COUNT(\"AMOUNT\") FROM \"DEFAULT\".\"SALES\" WHERE ";
    assertThat(database.plan(query)).contains(sent).doesNotContain("kept in Cuboid", "-secret");
    expect(query, "East | 3 | 21.0000 | 7.0", "east | 1 | 0.5000 | 0.5");
    assertThat(kylin.queries).singleElement().asString().startsWith(sent);
  }

  @Test
  void theEngineFinishesWhatACubeCannot() throws SQLException {
    expect("SELECT count(DISTINCT buyer), count(DISTINCT region) FROM k.sales", "2 | 2");
    expect(
        "SELECT month(sold), sum(amount) FROM k.sales WHERE upper(region) = 'EAST' GROUP BY 1",
        "1 | 20.0000",
        "2 | 1.5000");
    expect(
        "SELECT region, sum(amount) s FROM k.sales GROUP BY 1 HAVING count(*) < 3 ORDER BY s DESC LIMIT 1",
        "east | 0.5000");
    expect(
        "SELECT buyer, count(*) FROM k.sales GROUP BY ROLLUP (buyer)",
        "1 | 2",
        "2 | 2",
        "NULL | 1",
        "NULL | 5");
    database.execute(
        "CREATE TABLE buyers AS SELECT 1 AS id, 'Ann' AS name UNION ALL SELECT 2, 'Ann'");
    expect(
        "SELECT name, count(*), sum(amount) FROM k.sales JOIN buyers ON id = buyer GROUP BY name",
        "Ann | 4 | 21.5000");
    assertThat(kylin.queries).noneMatch(sql -> sql.matches(".*(DISTINCT|ORDER BY|HAVING|JOIN).*"));
  }

  @Test
  void refusesAllThatNeedsPlainRows() {
    for (String query :
        List.of(
            "SELECT region FROM k.sales",
            "SELECT * FROM k.sales WHERE buyer = 1 LIMIT 3",
            "SELECT median(amount) FROM k.sales",
            "SELECT region, sum(amount * buyer) FROM k.sales GROUP BY region",
            "SELECT tags, count(*) FROM k.sales GROUP BY tags")) {
      database.expectError(query, "0A000", "k.SALES", "wrong counts");
    }
    database.expectError(Database.withoutPushdown(BY_REGION), "0A000", "Leave out no_pushdown");
    Database.assertFails(
        () -> database.execute("CREATE TABLE copy AS SELECT * FROM k.sales"), "0A000", "k.SALES");
    assertThat(kylin.queries).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "partial":false     | "partial":true                                   | 08006 | only part
          "isException":false | "isException":true,"exceptionMessage":"No model" | 08006 | No model
          "results"           | "other"                                          | 08006 | no list of rows
          ,"21.0000"          | ``                                               | 08006 | 3 values
          "21.0000"           | "21.00001"                                       | 22000 | '21.00001'
          """)
  void aReplyThatIsNotTheWholeAnswerIsAnError(
      String sound, String spoilt, String state, String message) {
    kylin.spoil = reply -> reply.replace(sound, spoilt);
    database.expectError(BY_REGION, state, message);
  }

  @Test
  void aMeasureThatTheCubeLacksIsRefused() throws SQLException {
    kylin.lacking.addAll(List.of("COUNT(AMOUNT)", "SUM(BUYER)"));
    database.expectError("SELECT count(amount) FROM k.sales", "0A000", "k.SALES", "COUNT(amount)");
    database.expectError(
        "SELECT region, avg(amount) FROM k.sales GROUP BY 1", "0A000", "COUNT(amount)");
    database.expectError("SELECT sum(buyer) FROM k.sales", "0A000", "SUM(buyer)");
    expect("SELECT count(*), sum(amount), max(buyer) FROM k.sales", "5 | 21.5000 | 2");
  }

  @Test
  void anAnswerFromPlainRowsNeedsNoMeasure() throws SQLException {
    kylin.lacking.add("SUM(BUYER)");
    kylin.spoil = reply -> reply.replace("\"pushDown\":false", "\"pushDown\":true");
    expect("SELECT sum(buyer) FROM k.sales", "6");
    // A table index in Kylin 5; in Kylin 4, the snapshot of another cube's lookup table.
    kylin.execute("CREATE TABLE OTHER (N INT)");
    kylin.spoil =
        reply ->
            version == 5
                ? reply.replace("Agg Index", "Table Index")
                : reply.replace("__SALES", "__OTHER");
    expect("SELECT sum(buyer) FROM k.sales", "6");
  }

  @Test
  void aKeyThatOnlyATopNMeasureHoldsIsRefused() throws SQLException {
    kylin.onlyInTopN = "BUYER";
    database.expectError(
        "SELECT buyer, sum(amount) FROM k.sales GROUP BY buyer", "0A000", "'buyer'", "TopN");
    database.expectError("SELECT count(DISTINCT buyer) FROM k.sales", "0A000", "TopN");
    expect("SELECT count(DISTINCT region) FROM k.sales", "2");
  }

  @Test
  void anAnswerFromAnUnbuiltIndexOrAnUnknownCubeIsRefused() {
    kylin.spoil =
        reply ->
            reply
                .replace("\"vacant\":false", "\"vacant\":true")
                .replace("CUBE[", "HYBRID[")
                .replaceFirst("\\[\\[.*]]", "[]");
    database.expectError(
        "SELECT sum(amount) FROM k.sales", "0A000", version == 5 ? "no index" : "HYBRID");
  }

  @Test
  void totalsOfAnEmptyCubeAreStillOneRow() throws SQLException {
    kylin.spoil = reply -> reply.replaceFirst("\\[\\[.*]]", "[]");
    expect("SELECT count(*), sum(amount), avg(amount) FROM k.sales", "0 | NULL | NULL");
  }

  @Test
  void tooManyGroupsAreRefusedAndNotCutOff() throws SQLException {
    kylin.execute("CREATE TABLE WIDE AS SELECT range AS N FROM range(500002)");
    database.expectError("SELECT count(DISTINCT n) FROM k.wide", "54000", "k.WIDE");
  }

  @Test
  void aNameInTwoDatabasesTakesEachOnesPrefix() throws SQLException {
    kylin.execute("CREATE SCHEMA OLD", "CREATE TABLE OLD.SALES AS SELECT 7 AS \"A\"\"B\"");
    expect("SELECT sum(\"a\"\"b\") FROM k.\"old.sales\"", "7");
    expect("SELECT count(*) FROM k.\"default.sales\"", "5");
  }

  @Test
  void namesAnUnknownProject() throws SQLException {
    database.execute(
        "CREATE SOURCE lost " + FakeKylin.source(kylin.port(), "").replace("'sales'", "'a&b'"));
    database.expectError("SELECT count(*) FROM lost.sales", "08006", "'lost'", "a&b");
  }

  private void expect(String query, String... rows) throws SQLException {
    assertThat(database.lines(query)).as(query).containsExactlyInAnyOrder(rows);
  }
}
