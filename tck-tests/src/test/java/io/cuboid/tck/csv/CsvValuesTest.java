package io.cuboid.tck.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The type that a column gets, and its values. In the tables, {@code ~} separates the cells. */
class CsvValuesTest extends CsvFolder {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1~-2~+3~NULL~n/a                     | BIGINT: 1; -2; 3; null; null
          9223372036854775807~-9223372036854775808 | BIGINT: 9223372036854775807; -9223372036854775808
          9223372036854775808~1                | DECIMAL: 9223372036854775808; 1
          0.1~.25~3.~−4~(5.50)~6.5-            | DECIMAL: 0.10; 0.25; 3.00; -4.00; -5.50; -6.50
          12345678901234567890.123456789012345678 | DECIMAL: 12345678901234567890.123456789012345678
          1,234~1,234,567                      | BIGINT: 1234; 1234567
          1,234~0.5                            | DECIMAL: 1234.0; 0.5
          1,234~0,5                            | DECIMAL: 1.234; 0.500
          1.234~1.234,5                        | DECIMAL: 1234.0; 1234.5
          1 234,5~7                            | DECIMAL: 1234.5; 7.0
          1 200~45 000~7                       | BIGINT: 1200; 45000; 7
          $5~$6                                | VARCHAR: $5; $6
          1e3~2.5~NaN~-inf                     | DOUBLE: 1000.0; 2.5; NaN; -Infinity
          0.30000000000000004~1.5              | DOUBLE: 0.30000000000000004; 1.5
          5~007                                | VARCHAR: 5; 007
          +4930123456                          | VARCHAR: +4930123456
          555 123 456                          | VARCHAR: 555 123 456
          192.168.100.200                      | VARCHAR: 192.168.100.200
          1.5~1,5                              | VARCHAR: 1.5; 1,5
          NA~EU                                | VARCHAR: NA; EU
          Nan                                  | VARCHAR: Nan
          123456789012345678901234567890123456789 | VARCHAR: 123456789012345678901234567890123456789
          TRUE~false                           | BOOLEAN: true; false
          1969-12-31~2026/1/2~03.04.2026       | DATE: 1969-12-31; 2026-01-02; 2026-04-03
          5 Jan 2026~March 6, 2026~2026年7月8日 | DATE: 2026-01-05; 2026-03-06; 2026-07-08
          01/02/2026~13/02/2026                | DATE: 2026-02-01; 2026-02-13
          1/2/2026~2/13/2026                   | DATE: 2026-01-02; 2026-02-13
          2026-02-28~2026-02-29                | VARCHAR: 2026-02-28; 2026-02-29
          2026-01-02~2026-01-02T03:04:05.25    | TIMESTAMP: 2026-01-02 00:00:00; 2026-01-02 03:04:05.25
          1/31/2026 12:05 AM~2026-01-01T01:00+02:00 | TIMESTAMP: 2026-01-31 00:05:00; 2025-12-31 23:00:00
          09:30~9:30:15 PM                     | TIME: 09:30:00; 21:30:15
          2:10~3:15                            | VARCHAR: 2:10; 3:15
          """)
  void infers(String cells, String expected) throws IOException, SQLException {
    writeColumn(cells);
    assertThat(answer("SELECT v FROM t")).isEqualTo("v " + expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1,234      | decimal => ','               | DECIMAL: 1.234
          1,234      | decimal => '.'               | BIGINT: 1234
          1.234      | decimal => ','               | BIGINT: 1234
          01/02/2026 | date_format => 'dd/MM/yyyy'  | DATE: 2026-02-01
          1/2/2026 10:00 | date_format => 'MM/dd/yyyy' | TIMESTAMP: 2026-01-02 10:00:00
          01/02/85~01/02/26 | date_format => 'dd/MM/yy' | DATE: 1985-02-01; 2026-02-01
          20260131   | date_format => 'yyyyMMdd'    | DATE: 2026-01-31
          01/02/2026 | types => 'V varchar'         | VARCHAR: 01/02/2026
          007~1.0    | types => '"v" SMALLINT'      | SMALLINT: 7; 1
          1,5~2e1    | types => 'v DECIMAL(30, 2)'  | DECIMAL: 1.50; 20.00
          $1,234.5~-$2~$-3~($4)~$ (5.25) | types => 'v DECIMAL(8,2)' | DECIMAL: 1234.50; -2.00; -3.00; -4.00; -5.25
          1.234,5 €~-2€ | types => 'v DOUBLE'       | DOUBLE: 1234.5; -2.0
          555 123 456 | types => 'v INT'            | INTEGER: 555123456
          y~0        | types => 'v BOOLEAN'         | BOOLEAN: true; false
          1~-        | null_text => '-'             | BIGINT: 1; null
          """)
  void obeys(String cells, String options, String expected) throws IOException, SQLException {
    writeColumn(cells);
    assertThat(answer("SELECT v FROM read_csv('t.csv', " + options + ")"))
        .isEqualTo("v " + expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          5~1,234               | ``                         | row 3: '1,234'      | decimal
          1.234                 | ``                         | row 2: '1.234'      | decimal
          01/01/2026~01/02/2026 | ``                         | row 3: '01/02/2026' | date_format
          1/31/26               | ``                         | row 2: '1/31/26'    | date_format
          1~128                 | types => 'v TINYINT'       | row 3: '128'        | types
          1.25                  | types => 'v DECIMAL(4,1)'  | row 2: '1.25'       | types
          1000                  | types => 'v DECIMAL(4,1)'  | row 2: '1000'       | types
          1~x                   | types => 'v DOUBLE'        | row 3: 'x'          | types
          1~$                   | types => 'v INT'           | row 3: '$'          | types
          1~-$                  | types => 'v INT'           | row 3: '-$'         | types
          $1€                   | types => 'v INT'           | row 2: '$1€'        | types
          2026-01-02 03:04      | types => 'v DATE'          | row 2: '2026-01-02  | types
          """)
  void refusesToGuess(String cells, String options, String place, String option)
      throws IOException {
    writeColumn(cells);
    assertFails(read(options), "22", "t.csv, " + place, "column 'v'", option);
  }

  @Test
  void aSumOfTextNamesTheCellThatMadeItText() throws IOException {
    writeColumn("1.5~#DIV/0!~2");
    assertFails("SELECT k, SUM(v) FROM t GROUP BY k", "42", "t.csv, row 3: '#DIV/0!'", "null_text");
    assertFails("SELECT v * 2 FROM read_csv('t.csv')", "42", "t.csv, row 3: '#DIV/0!'");
  }

  @Test
  void aSumSaysWhatWouldMakeItsColumnANumber() throws IOException {
    writeColumn("1 200~45 000");
    assertFails("SELECT SUM(v) FROM t", "42", "t.csv, row 2: '1 200'", "types");
  }

  @Test
  void oneColumnSettlesAnother() throws IOException, SQLException {
    write("t.csv", "a;b;c;d\n01/02/2026;13/02/2026;1.234;0,5\n");
    assertThat(answer("SELECT a, c FROM t")).isEqualTo("a DATE, c BIGINT: 2026-02-01|1234");
  }

  @Test
  void betweenCommasAPointIsADecimalMark() throws IOException, SQLException {
    write("t.csv", "k,v\nx,1.234\n");
    assertThat(answer("SELECT v FROM t")).isEqualTo("v DECIMAL: 1.234");
  }

  @Test
  void theLastRowDecidesTheTypes() throws IOException, SQLException {
    write("t.csv", "1,5\n".repeat(30_000) + "2.6,007\n");
    assertThat(answer("SELECT SUM(column0) AS n, MIN(column1) AS code FROM t"))
        .isEqualTo("n DECIMAL, code VARCHAR: 30002.6|007");
  }

  @Test
  void theFirstQuoteMayComeInTheLastRow() throws IOException, SQLException {
    write("t.csv", "x,1\n".repeat(30_000) + "\"y,z\",2\n");
    assertThat(answer("SELECT COUNT(*) AS n, MAX(column0) AS k FROM t"))
        .isEqualTo("n BIGINT, k VARCHAR: 30001|y,z");
  }

  private void writeColumn(String cells) throws IOException {
    write("t.csv", "k;v\nx;" + cells.replace("~", "\nx;") + "\n");
  }
}
