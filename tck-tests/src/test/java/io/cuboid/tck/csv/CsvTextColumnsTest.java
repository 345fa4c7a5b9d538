package io.cuboid.tck.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DriverManager;
import java.sql.ResultSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns that are text by accident: for a stray cell, or for want of any value. */
class CsvTextColumnsTest extends CsvFolder {
  private static final String FEBRUARY = "SELECT sum(n) FROM t WHERE v >= '2026-02-01'";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          15/01/2026,1 / 20/02/2026,10 / Figures exclude tax,  | row 4: 'Figures exclude tax'
          15/01/2026,1 / 20/02/2026,10 / No tax, / Source: head office, / By Ann, | row 4: 'No tax'
          15/01/2026,5 / Page:,1 / Copy:,2                     | row 3: 'Page:'
          15/01/2026,1 / Figures exclude tax,                  | row 3: 'Figures exclude tax'
          TBD,1 / TBD,1 / TBD,1 / 15/01/2026,1 / 20/02/2026,10 | row 2: 'TBD'
          2026-01-15,1 / unknown,5 / 2026-02-20,10             | row 3: 'unknown'
          15/01/2026,1 / 30/02/2026,5 / 20/02/2026,10          | row 3: '30/02/2026'
          15/01/2026,1 / 02/20/2026,10                         | row 3: '02/20/2026'
          15/01/2026,1 / 46073,5 / 20/02/2026,10               | row 3: '46073'
          15.01.26,1 / 22.02.26,10                             | row 2: '15.01.26'
          15.1.26,1 / 2.2.26,10                                | row 2: '15.1.26'
          01-15-26 09:30,1 / 02-22-26 10:00,10                 | row 2: '01-15-26 09:30'
          Thu 15/01/2026,1 / Sun 22/02/2026,10                 | row 2: 'Thu 15/01/2026'
          15. Jänner 2026,1 / 2. März 2026,10                  | row 2: '15. Jänner 2026'
          9:30 AM,1 / 1:00 PM,10 / closed,                     | row 4: 'closed'
          """)
  void datesAreNeverComparedAsText(String lines, String cell) throws Exception {
    writeLines("v,n / " + lines);
    assertFails(FEBRUARY, "22", "t.csv, " + cell, "column 'v'", "types");
    assertFails("CREATE TABLE s AS SELECT * FROM t", "22", "t.csv, " + cell);
    assertThat(rows("SELECT count(v) > 0 FROM t")).isEqualTo("true");
    assertThat(answer("SELECT max(v) v FROM read_csv('t.csv', types => 'v VARCHAR')"))
        .startsWith("v VARCHAR");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1980-02-03 / 1975-04-05 / unknown / 1990-01-01",
        "2026-01-05 10:00:00 / 0000-00-00 00:00:00 / 2026-01-07 10:00:00",
        "10-01-10 / 20-11-30 / 08-09-12 / 40-47-84",
        "2:1 / 10:12 / 21:15",
        "15.01.26 / 22.02.26"
      })
  void aColumnThatLooksLikeDatesCanBeReadAndSearched(String cells) throws Exception {
    writeLines("v,n / " + cells.replace(" / ", ",1 / ") + ",1");
    assertThat(rows("SELECT * FROM t")).isEqualTo(cells.replace(" / ", "|1; ") + "|1");
    for (String cell : cells.split(" / ", -1)) {
      assertThat(rows("SELECT count(v) FROM t WHERE v = '" + cell + "'")).isEqualTo("1");
    }
  }

  @Test
  void theStrayCellCanBeFoundAndLeftOut() throws Exception {
    writeLines("k,v / a,1980-02-03 / b,1975-04-05 / c,unknown / d,1990-01-01");
    assertThat(rows("SELECT k FROM t WHERE TRY_CAST(v AS DATE) IS NULL")).isEqualTo("c");
    assertThat(rows("SELECT count(*) FROM t a JOIN t b USING (v)")).isEqualTo("4");
    run("CREATE TABLE u (k VARCHAR, v VARCHAR)");
    assertFails("INSERT INTO u SELECT * FROM t", "22", "row 4: 'unknown'");
    run("CREATE TABLE s AS SELECT k, TRY_CAST(v AS DATE) v FROM t");
    assertThat(rows("SELECT max(v) FROM s")).isEqualTo("1990-01-01");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "v = '2026-02-20'",
        "'2026-02-20' <> v",
        "v IN ('soon', '2026-02-20')",
        "v = '20/2/2026'",
        "v IN (SELECT '2026-02-20')",
        "v BETWEEN '2026-02-01' AND '2026-02-28'"
      })
  void datesAreNotComparedWithAnotherSpelling(String condition) throws Exception {
    writeLines("v,n / 15/01/2026,1 / soon,5 / 20/02/2026,10");
    assertFails("SELECT n FROM t WHERE " + condition, "22", "row 3: 'soon'");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 150})
  void amountsMayHaveOneWidthAtFirst(int stray) throws Exception {
    StringBuilder amounts = new StringBuilder("k,v\n");
    StringBuilder codes = new StringBuilder("k,v\n");
    for (int row = 0; row < 200; row++) {
      amounts.append("a,").append(row == stray ? "-" : 100 + 6 * row).append('\n');
      codes.append("a,").append(row == stray ? "-" : 10_000 + 6 * row).append('\n');
    }
    write("t.csv", amounts.toString());
    write("u.csv", codes.toString());
    assertFails("SELECT max(v) FROM t", "22", "row " + (stray + 2) + ": '-'");
    assertThat(rows("SELECT max(v) FROM u")).isEqualTo("11194");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9.50,1 / 12.5,1 / -,1",
        "-10,1 / -20,1 / -,1",
        "9,1 / 10,1 / No tax, / Source: us, / By Ann,"
      })
  void neitherEqualLengthsNorNotesHideAmounts(String lines) throws Exception {
    writeLines("v,n / " + lines);
    assertFails("SELECT max(v) FROM t", "22", "row 4");
  }

  @Test
  void theOptionsThatTheErrorNamesSettleIt() throws Exception {
    writeLines("v,n / 15.01.26,1 / 22.02.26,10 / Figures exclude tax,");
    assertFails("CREATE TABLE s AS SELECT * FROM t", "22", "date_format");
    run("ALTER TABLE files.t SET OPTIONS (date_format 'dd.MM.yy')");
    assertFails("SELECT n FROM t WHERE v = '2026-02-22'", "22", "row 4", "footer");
    run("ALTER TABLE files.t SET OPTIONS (footer 1)");
    assertThat(rows(FEBRUARY)).isEqualTo("10");
  }

  @Test
  void theStrayCellMayLieFarDownOrInAnotherFile() throws Exception {
    write("t.csv", "v,n\n" + ",1\n".repeat(200) + "15/01/2026,1\n".repeat(200) + "soon,1\n");
    assertFails(FEBRUARY, "22", "row 402: 'soon'");
    write("a1.csv", "v,n\n15/01/2026,1\n");
    write("a2.csv", "v,n\nsoon,1\n");
    assertFails("SELECT max(v) FROM read_csv('a*.csv')", "22", "a1.csv", "a2.csv", "as text");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3.9.12,1 / 3.9.13,1 / 3.11.10,1",
        "2026-01-15,1 / call back,1 / lost,1",
        "007,1 / 12,1 / 345,1",
        "12,1 / 345,1 / 7b,1",
        "10-01-10,1 / 20-11-30,1 / 08-09-12,1 / 40-47-84,1",
        "10115,1 / 80331,1 / abroad,1",
        "12 Main Street,1 / 7 High Street,1"
      })
  void otherTextIsOrderedAsText(String lines) throws Exception {
    writeLines("v,n / " + lines);
    assertThat(answer("SELECT v FROM t ORDER BY v")).startsWith("v VARCHAR");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(v) FROM t",
        "CREATE TABLE s AS SELECT * FROM t",
        "CREATE TABLE s AS SELECT n, any_value(v) v FROM t GROUP BY n",
        "SELECT max(v) FROM (SELECT DISTINCT v FROM t)",
        "CREATE ROLLUP r ON t GROUP BY v MEASURES (SUM(n) AS n)",
        "SELECT DISTINCT v FROM t ORDER BY v",
        "SELECT n, v FROM t GROUP BY n, v ORDER BY v DESC LIMIT 1",
        "SELECT v FROM t GROUP BY ROLLUP (v) ORDER BY v",
        "SELECT max(nullif(v, '-')) FROM t",
        "SELECT max(coalesce(trim(v), '0')) FROM t",
        "SELECT max_by(n, v) FROM t",
        "SELECT greatest(v, '50') FROM t",
        "SELECT max(x) FROM (SELECT lag(v) OVER (ORDER BY n) x FROM t)",
        "SELECT n FROM t ORDER BY v DESC LIMIT 1",
        "SELECT n FROM t WHERE v > '9'",
        "SELECT rank() OVER (ORDER BY v) FROM t",
        "SELECT min(x) FROM (SELECT b.v x FROM t a JOIN t b USING (n) UNION ALL SELECT 'a')"
      })
  void amountsAreNeverOrderedAsText(String query) throws Exception {
    writeLines("v,n / 9,1 / 10,2 / -,3 / 200,4");
    assertFails(query, "22", "t.csv, row 4: '-'", "null_text");
    assertThat(rows("SELECT v FROM t WHERE v <> '-' ORDER BY CAST(v AS INT)"))
        .isEqualTo("9; 10; 200");
    assertThat(rows("SELECT v FROM t GROUP BY v ORDER BY min(n)")).isEqualTo("9; 10; -; 200");
    writeLines("v,n / $9,1 / $10,2");
    assertFails(query, "22", "t.csv, row 2: '$9'", "types");
    writeLines("v,n / 9%,1 / 10%,2");
    assertFails(query, "22", "t.csv, row 2: '9%'", "types");
  }

  @Test
  void theCellIsNotNamedToAUserWhoMayNotSeeIt() throws Exception {
    writeLines("k,day,v / a,15/01/2026,9 / a,16/01/2026,10 / b,secret,secret");
    run("CREATE USER admin PASSWORD 'first password' ADMIN");
    run("CREATE USER ann PASSWORD 'second password'");
    run("GRANT SELECT ON files.t TO ann");
    run("CREATE POLICY own ON files.t TO ann USING (k = 'a')");
    close();
    connection = DriverManager.getConnection("jdbc:cuboid:" + folder, "ann", "second password");
    assertFails("SELECT min(day) FROM t", "22", "only an admin");
    assertFails("SELECT max(v) FROM t", "22", "only an admin");
  }

  @Test
  void aFileWithOnlyAHeaderHasNoRows() throws Exception {
    write("t.csv", "day,city,amount\n");
    write("u.csv", "day,city,amount\n2026-01-01,Oslo,9\n2026-01-02,Oslo,10\n");
    assertThat(rows("SELECT city, sum(amount) FROM t GROUP BY city")).isEmpty();
    assertThat(rows("SELECT year(day), upper(city), avg(amount * 2) FROM t GROUP BY 1, 2"))
        .isEmpty();
    assertThat(rows("SELECT max(amount) FROM (SELECT * FROM t UNION ALL SELECT * FROM u)"))
        .isEqualTo("10");
    run("CREATE TABLE s AS SELECT * FROM t");
    assertThat(answer("SELECT * FROM s")).isEqualTo("day VARCHAR, city VARCHAR, amount VARCHAR: ");
    try (ResultSet columns = connection.getMetaData().getColumns(null, "files", "t", "city")) {
      assertThat(columns.next()).isTrue();
      assertThat(columns.getString("TYPE_NAME")).isEqualTo("VARCHAR");
    }
  }

  @Test
  void aCubeSumsAFileWithOnlyAHeader() throws Exception {
    write("t.csv", "city,amount\n");
    run("CREATE CUBE c AS FACT f (FROM t DIMENSIONS (city AS city) MEASURES (SUM(amount) AS r))");
    assertThat(rows("SELECT city, MEASURE(r) FROM c GROUP BY city")).isEmpty();
    write("t.csv", "city,amount\nOslo,9\nOslo,10\n");
    assertThat(rows("SELECT city, MEASURE(r) FROM c GROUP BY city")).isEqualTo("Oslo|19");
  }

  @Test
  void anEmptyColumnSumsToNull() throws Exception {
    writeLines("city,amount / Oslo, / Oslo,");
    assertThat(rows("SELECT city, sum(amount) FROM t GROUP BY city")).isEqualTo("Oslo|null");
  }
}
