package io.cuboid.tck.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code COPY ... TO}. */
class CopyTest extends CsvFolder {
  private static final String MANY =
      "WITH d (n) AS (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))"
          + " SELECT a.n * 1000 + b.n * 100 + c.n * 10 + e.n AS n FROM d a, d b, d c, d e";

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
          """
          out.csv    !                                       !
          out.tsv    !                                       !
          out.csv.gz ! (FORMAT csv, HEADER)                  !
          out.csv    ! WITH (delimiter '|', header true)     !
          out.csv    ! (encoding 'UTF-16', null_text 'none') ! , encoding => 'UTF-16', null_text => 'none'
          """)
  void whatIsWrittenReadsBackTheSame(String file, String writing, String reading) throws Exception {
    run(
        "CREATE TABLE t (id BIGINT, \"a, \"\"b\"\"\" VARCHAR, m DECIMAL(18, 3), f DOUBLE, b BOOLEAN,"
            + " d DATE, t TIME, ts TIMESTAMP)");
    run(
        "INSERT INTO t VALUES (-9223372036854775807, 'x', 1.234, 1e300, TRUE, '0001-02-03',"
            + " '23:59:59.000001', '1969-12-31 23:59:59.5'),"
            + " (0, NULL, -0.001, 0.1, FALSE, '9999-12-31', '00:00:00', '2026-01-01 00:00:00')");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (id, \"a, \"\"b\"\"\") VALUES (1, ?)")) {
      for (String text :
          List.of(
              " pad\t",
              " ",
              "a;b|c\td",
              "\"",
              "1\r\n2\r3\n",
              "#",
              "中😀",
              "NULL",
              "=1",
              "'=1",
              "\t@a",
              "'tis",
              "-",
              "+47 22 00",
              "007")) {
        insert.setString(1, text);
        insert.executeUpdate();
      }
    }
    assertThat(run("COPY t TO '%s' %s".formatted(file, writing == null ? "" : writing))).isEmpty();
    String back = "read_csv('%s'%s)".formatted(file, reading == null ? "" : reading);
    assertThat(answer("SELECT * FROM " + back + " ORDER BY 1, 2"))
        .isEqualTo(answer("SELECT * FROM t ORDER BY 1, 2"));
  }

  @Test
  void rowsKeepTheirOrderAndAreCounted() throws Exception {
    try (PreparedStatement copy =
        connection.prepareStatement(
            "COPY (SELECT n FROM (" + MANY + ") WHERE n >= ? ORDER BY n DESC) TO 'out.csv'")) {
      copy.setInt(1, 1000);
      assertThat(copy.executeUpdate()).isEqualTo(9000);
    }
    assertThat(Files.readAllLines(folder.resolve("out.csv")))
        .hasSize(9001)
        .startsWith("n", "9999", "9998")
        .endsWith("1000");
    run("COPY (SELECT n + 1 AS n FROM files.out WHERE n < 1002) TO 'out.csv'");
    assertThat(text("out.csv")).isEqualTo("n\n1002\n1001\n");
  }

  @Test
  void formulasAreEscapedUnlessAskedOtherwise() throws Exception {
    String copy = "COPY (SELECT '=A1' \"@a\", -1 b, '' c, NULL d, '+47 22 00' e) TO 'out.csv'";
    run(copy);
    assertThat(text("out.csv")).isEqualTo("'@a,b,c,d,e\n'=A1,-1,\"\",,+47 22 00\n");
    assertThat(rows("SELECT \"@a\" FROM files.out")).isEqualTo("=A1");
    assertThat(rows("SELECT \"'@a\" FROM read_csv('out.csv', escape_formulas => false)"))
        .isEqualTo("'=A1");
    run(copy + " (header false, escape_formulas false)");
    assertThat(text("out.csv")).isEqualTo("=A1,-1,\"\",,+47 22 00\n");
    run("COPY (SELECT 1 AS a WHERE FALSE) TO 'out.csv'");
    assertThat(text("out.csv")).isEqualTo("a\n");
    assertThat(run("COPY (SELECT NULL AS a) TO 'out.csv'").get(0)).contains("null_text");
  }

  @Test
  void aFailureLeavesTheOldFileAndNoOther() throws Exception {
    write("out.csv", "old\n");
    String late =
        "SELECT CAST(CASE WHEN n = 9999 THEN 'x' ELSE '1' END AS INT) FROM (" + MANY + ")";
    assertFails("COPY (" + late + ") TO 'out.csv'", "22", "'x'");
    String copy = "COPY (SELECT '中' AS a) TO ";
    assertFails(copy + "'out.csv' (encoding 'windows-1252')", "22", "Row 1, column 'a'");
    assertFails(copy + "'out.csv' (null_text '中')", "22", "would read as NULL");
    assertFails(copy + "'out.csv' (delimeter ';')", "42", "did you mean 'delimiter'");
    assertFails(copy + "'out.csv' (FORMAT parquet)", "0A000", "parquet");
    assertFails(copy + "'out.parquet'", "0A000", "only CSV");
    assertFails(copy + "'missing/out.csv'", "58030", "no folder", "missing");
    assertFails(copy + "''", "22023", "not a file");
    connection.setReadOnly(true);
    assertFails(copy + "'out.csv'", "25006", "read-only");
    assertThat(text("out.csv")).isEqualTo("old\n");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).containsExactly(folder.resolve("out.csv"));
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theDatabasesOwnFilesAreNeverWritten() throws Exception {
    assertFails("COPY (SELECT 1) TO '.cuboid'", "22023", "own files");
    run("CREATE TABLE t AS SELECT 1 AS a");
    Files.createDirectory(folder.resolve("sub"));
    Files.createSymbolicLink(folder.resolve("door"), folder.resolve(".cuboid"));
    Files.createSymbolicLink(folder.resolve("link.csv"), folder.resolve(".cuboid/root"));
    for (String path : List.of(".cuboid/root", "sub/../.cuboid/x.csv", "door/root", "link.csv")) {
      assertFails("COPY t TO '" + path + "'", "22023", "own files");
    }
    assertThat(rows("CHECK TABLE t")).isEqualTo("t|ok");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aPrivateFileStaysPrivate() throws Exception {
    write("out.csv", "old\n");
    Path file = folder.resolve("out.csv");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    run("COPY (SELECT 1 AS a) TO 'out.csv'");
    assertThat(text("out.csv")).isEqualTo("a\n1\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  private String text(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }
}
