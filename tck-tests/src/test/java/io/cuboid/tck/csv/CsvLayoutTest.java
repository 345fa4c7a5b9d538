package io.cuboid.tck.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Delimiters, quotes, titles and headers, as people save them. */
class CsvLayoutTest extends CsvFolder {
  private static final String CLEAN =
      "id BIGINT, name VARCHAR, paid DECIMAL: 1|Lee, A|2.5; 2|Bo|3.0";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,paid\n1,\"Lee, A\",2.5\n2,Bo,3\n",
        "id,name,paid\r\n1,\"Lee, A\",2.5\r2,Bo,3",
        "\uFEFF\"id\",\"name\",\"paid\"\r\n\"1\",\"Lee, A\",\"2.5\"\r\n\"2\",\"Bo\",\"3\"\r\n\u001A",
        "id;name;paid\n1;Lee, A;2,5\n2;Bo;3\n",
        "sep=;\nid;name;paid\n1;Lee, A;2,5\n2;Bo;3\n",
        "id\tname\tpaid\n1\tLee, A\t2.5\n2\tBo\t3\n",
        "id|name|paid\n1|Lee, A|2.5|\n2|Bo|3|\n",
        "id,name,paid,\n1,\"Lee, A\",2.5,\n2,Bo,3,\n",
        "id,name,paid,\n1,\"Lee, A\",2.5\n2,Bo,3\n",
        " id , name , paid \n1, \"Lee, A\" , 2.5\n2, Bo , 3\n",
        "\nid,name,paid\n\n1,\"Lee, A\",2.5\n  \n,,\n2,Bo,3\n,,\n\n",
        "Payments\n\nid,name,paid\n1,\"Lee, A\",2.5\n2,Bo,3\n",
        "Payments,,\n,,\nid,name,paid\n1,\"Lee, A\",2.5\n2,Bo,3\n",
        "Made by,Ann\nOn,2026-01-31\nOf,all\nid;name;paid\n1;Lee, A;2.5\n2;Bo;3\n",
        "Payments, all of them\nMade today, by Ann\nid,name,paid\n1,\"Lee, A\",2.5\n2,Bo,3\n",
        "From:,2026-01-01\nTo:,2026-01-31\nid,name,paid\n1,\"Lee, A\",2.5\n2,Bo,3\n",
        "Report,Payments\nid,name,paid\n1,\"Lee, A\",2.5\n2,Bo,3\n",
        "Payments\nJanuary\nid,name,paid\t\n1,\"Lee, A\",2.5\t\n2,Bo,3\t\n",
        "Payments\n\nid\t,name\t,paid\t\n1\t,\"Lee, A\"\t,2.5\t\n2\t,Bo\t,3\t\n",
        "Payments\nid,name,paid\n\"1\t\",\"Lee, A\",2.5\n\"2\t\",Bo,3\n",
        "Payments\nid;\tname;\tpaid\n1;\tLee, A;\t2,5\n2;\tBo;\t3\n",
        "id,name,paid\n1,\"Lee, A\",2.5\nid,name,paid\n2,Bo,3\n",
      })
  void givesTheCleanFilesAnswer(String text) throws IOException, SQLException {
    write("t.csv", text);
    assertThat(answer("SELECT * FROM t")).isEqualTo(CLEAN);
  }

  static Stream<Arguments> files() {
    return Stream.of(
        arguments(
            "a,b\n\"x\r\n\"\"y\"\"\",\n\" z \",\"\"\n",
            "",
            "a VARCHAR, b VARCHAR: x\r\n\"y\"|null;  z |null"),
        arguments("a,b\n x ,1\n", "trim => false", "a VARCHAR, b BIGINT:  x |1"),
        arguments(
            "a,b,c\n1,\"12\\\" pipe, steel\",5\n",
            "escape => '\\'",
            "a BIGINT, b VARCHAR, c BIGINT: 1|12\" pipe, steel|5"),
        arguments(
            "a,b\n\"C:\\\\\",\"\\\"\\\\\\\"\"\"\\n\"\nC:\\\\,5\\\"\n",
            "escape => '\\'",
            "a VARCHAR, b VARCHAR: C:\\|\"\\\"\"\\n; C:\\\\|5\\\""),
        arguments(
            "k,v\nx,1\n\na,b,c\n1,2,3\n4,5,6\n",
            "skip => 3",
            "a BIGINT, b BIGINT, c BIGINT: 1|2|3; 4|5|6"),
        arguments("a,b\n", "", "a VARCHAR, b VARCHAR: "),
        arguments("name\nAnn\nBo\n", "", "name VARCHAR: Ann; Bo"),
        arguments("x,1\ny,2\n", "", "column0 VARCHAR, column1 BIGINT: x|1; y|2"),
        arguments(
            "1,,\n2,a,b\n",
            "",
            "column0 BIGINT, column1 VARCHAR, column2 VARCHAR: 1|null|null; 2|a|b"),
        arguments("x,y\nz,w\n", "header => false", "column0 VARCHAR, column1 VARCHAR: x|y; z|w"),
        arguments("a,b\na,b\n", "", "a VARCHAR, b VARCHAR: a|b"),
        arguments("a,b\na,1\n", "", "a VARCHAR, b BIGINT: a|1"),
        arguments(
            ",a,A,a_1\n0,1,2,3\n", "", "column0 BIGINT, a BIGINT, A_2 BIGINT, a_1 BIGINT: 0|1|2|3"),
        arguments(
            "city,2025,2026\nOslo,1,2\n", "", "city VARCHAR, 2025 BIGINT, 2026 BIGINT: Oslo|1|2"),
        arguments("city,2025\nOslo,1\n", "header => true", "city VARCHAR, 2025 BIGINT: Oslo|1"),
        arguments("\"Q1\" sales\r\nx,y\r\na,b\r\n1,2\r\n", "skip => 2", "a BIGINT, b BIGINT: 1|2"),
        arguments("a,b\nkg,m\n1,2\n", "header => 2", "a BIGINT, b BIGINT: 1|2"),
        arguments("a~b\n\"1~2\n", "delimiter => '~', quote => ''", "a VARCHAR, b BIGINT: \"1|2"),
        arguments("k,v\n1,2\n\nSource: us\n(1 row)\n\n", "footer => 2", "k BIGINT, v BIGINT: 1|2"),
        arguments(
            "Sales,\nk,v\n1,2\nTotal,2\n\"a\nb\",\n,\n", "footer => 2", "k BIGINT, v BIGINT: 1|2"),
        arguments(
            "1,2\n3,4\nend,of,file", "footer => 1", "column0 BIGINT, column1 BIGINT: 1|2; 3|4"),
        arguments(
            "a,b,c\n1\n2,3\n4,5,6\n7,8\n",
            "pad_rows => true",
            "a BIGINT, b BIGINT, c BIGINT: 1|null|null; 2|3|null; 4|5|6; 7|8|null"),
        arguments("k,v\nx,1\nTotal,1\n", "keep_totals => false", "k VARCHAR, v BIGINT: x|1"),
        arguments(
            "k,v\nx,1\nTotal,1\n", "keep_totals => true", "k VARCHAR, v BIGINT: x|1; Total|1"));
  }

  @ParameterizedTest
  @MethodSource("files")
  void reads(String text, String options, String expected) throws IOException, SQLException {
    write("t.csv", text);
    assertThat(answer(read(options))).isEqualTo(expected);
  }

  @Test
  void aFooterIsLeftOutOfTheLastOfManyParts() throws IOException, SQLException {
    write("t.csv", "k,v\n" + ("x".repeat(99) + ",1\n").repeat(100_000) + "Sum,100000\n");
    assertThat(rows("SELECT count(*), sum(v) FROM read_csv('t.csv', footer => 1)"))
        .isEqualTo("100000|100000");
  }

  @Test
  void theseOptionsHideNoOtherFault() throws IOException {
    write("t.csv", "a,b\n1,2\n3,4,5\n");
    assertFails(read("pad_rows => true"), "22", "t.csv, row 3", "field 3");
    assertFails(read("footer => 3"), "22", "t.csv, row 1", "footer");
  }

  static Stream<Arguments> badFiles() {
    return Stream.of(
        arguments(
            "name,team\nAda,red\nBo,blue\nCy,red,lead\nDi,blue,7\nEd,red,8\n", "row 4", "skip"),
        arguments(
            "name,team\nAda,red\nBo,blue\nCy,red,lead\nDi,blue,7\nEd,red,8\nFay,red,9\n",
            "row 4",
            "skip 3"),
        arguments("name,team\nCy,red,lead\nDi,blue,7\nEd,green,8\n", "'name,team'", "skip 1"),
        arguments("k,v\nx,1\n\na,b,c\n1,2,3\n4,5,6\n7,8,9\n", "row 4", "skip 3"),
        arguments("k,v,,,\nx,1,,,\n,,,,\na,b,c,d,e\n1,2,3,4,5\n", "t.csv, row", "skip"),
        arguments("k,v\nx,1\ny,2\na;b;c\n1;2;3\n4;5;6\n7;8;9\n9;9;9\n", "row 4", "skip 3"),
        arguments("n\n1\n2\na,b\n1,2\n3,4\n", "row 4", "skip 3"),
        arguments("name\nAda\nBo\nCy\n\na,b\n1,2\n3,4\n", "row 6", "skip 5"),
        arguments(
            "address\nThe Mill\n1 Elm St, Leeds, UK\n2 Oak St, York, GB\n", "row 3", "delimiter"),
        arguments("a,b,c\n1,\"12\\\" pipe, steel\",5\n", "t.csv, row 2: field 2", "escape '\\'"),
        arguments("", "t.csv is empty", "t.csv"),
        arguments("a,b\n1,2\n3\n", "t.csv, row 3: found 1 field", "pad_rows"),
        arguments("a,b\n1,2\n\nSource: us\n", "t.csv, row 4: found 1 field", "footer"),
        arguments("a,b\n\"1\n\",2\n3,4,5\n", "t.csv, row 4: found '5' in field 3", "delimiter"),
        arguments("a,b\n1,2,3\n4,5,6\n", "t.csv, row 2", "skip"),
        arguments("id,name,note\n1,Bo,x\n2,Lee, A,\n", "t.csv, row 3: found 4 fields", "delimiter"),
        arguments("id,name,note\n2,Lee, A,\n1,Bo,\n", "t.csv, row", "delimiter"),
        arguments("paid\n1,5\n2,5\n", "t.csv, row 2", "delimiter"),
        arguments("a,b\n1,\"x\n2,y\n", "t.csv, row 2: field 2 opens a quote before 'x'", "quote"),
        arguments("a,b\n1,x\n2,\"y\"z\n", "t.csv, row 3: field 2 goes on", "quote"),
        arguments("city,2025\nOslo,1\n", "t.csv, row 1: 'city,2025'", "header"),
        arguments("a,b\nkg,m\n1,2\n", "t.csv, row 2: 'kg,m'", "header 2"),
        arguments("k,v\nx,1\nTotal,1\n", "t.csv, row 3: 'Total'", "keep_totals"));
  }

  @ParameterizedTest
  @MethodSource("badFiles")
  void saysWhereAndWhatSettlesIt(String text, String place, String option) throws IOException {
    write("t.csv", text);
    assertFails("SELECT COUNT(*) FROM t", "22", place, option);
  }
}
