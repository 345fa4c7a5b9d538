package io.cuboid.tck.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Options given for good: to a whole source, or to one file. */
class FileOptionsTest extends CsvFolder {
  private static final String DOUBTFUL = "day;amount\n01/02/2026;1,234\n";
  private static final String ALL_OPTIONS =
      "(delimiter ':', header 2, skip 1, encoding 'GBK', decimal ',', date_format 'MM/dd/yyyy',"
          + " types 'zip VARCHAR', quote '~', null_text '-', trim false, keep_totals false,"
          + " footer 1, pad_rows true, escape '^', escape_formulas false)";

  @ParameterizedTest
  @ValueSource(
      strings = {"CREATE SOURCE s TYPE csv OPTIONS (path 'in', ", "ALTER TABLE s.t SET OPTIONS ("})
  void everyOptionOfReadCsvWorks(String statement) throws Exception {
    Files.writeString(
        Files.createDirectory(folder.resolve("in")).resolve("t.csv"),
        "a:b:c:d\n名:zip:day:n\nx:x:x:x\n~北:京~:1:01/02/2026:1,234\n b:2:-\nTotal:3:-:1,234\nend\n",
        Charset.forName("GBK"));
    if (statement.startsWith("ALTER")) {
      run("CREATE SOURCE s TYPE csv OPTIONS (path 'in', cache_seconds 60)");
    }
    assertThat(run(statement + ALL_OPTIONS.substring(1))).isEmpty();
    assertThat(answer("SELECT * FROM s.t"))
        .isEqualTo(
            "名 VARCHAR, zip VARCHAR, day DATE, n DECIMAL: 北:京|1|2026-01-02|1.234;  b|2|null|null");
  }

  @Test
  void optionsSettleDoubtsOneAtATimeAndForGood() throws Exception {
    write("t.csv", DOUBTFUL);
    assertFails(read(""), "22", "date_format");
    assertThat(run("ALTER TABLE files.t SET OPTIONS (date_format 'dd/MM/yyyy')"))
        .singleElement()
        .asString()
        .contains("files.t cannot be read yet", "give decimal");
    assertThat(run("ALTER TABLE T SET OPTIONS (decimal = ',')")).isEmpty();
    close();
    open();
    assertThat(rows(read(""))).isEqualTo("2026-02-01|1.234");
    write("t.csv", "day;amount\n03/04/2026;5,678\n");
    assertThat(rows(read(""))).isEqualTo("2026-04-03|5.678");

    run("ALTER TABLE files.t RESET OPTIONS (decimal)");
    assertFails(read(""), "22", "give decimal");
    Files.delete(folder.resolve("t.csv"));
    run("ALTER TABLE files.t RESET OPTIONS");
    write("t.csv", DOUBTFUL);
    assertFails(read(""), "22", "date_format");
  }

  @Test
  void aFilesOptionsLieOverItsSourcesAndGoWithIt() throws Exception {
    write("in/a.csv", DOUBTFUL);
    write("in/b.csv", DOUBTFUL);
    String source = " SOURCE s TYPE csv OPTIONS (path 'in', decimal ',', date_format 'dd/MM/yyyy')";
    run("CREATE" + source);
    run("ALTER TABLE s.a SET OPTIONS (decimal '.')");
    run("CREATE OR REPLACE" + source);
    assertThat(rows("SELECT * FROM s.a")).isEqualTo("2026-02-01|1234");
    assertThat(rows("SELECT * FROM s.b")).isEqualTo("2026-02-01|1.234");
    run("DROP SOURCE s");
    run("CREATE" + source);
    assertThat(rows("SELECT * FROM s.a")).isEqualTo("2026-02-01|1.234");
  }

  @Test
  void aRefusedOptionChangesNothing() throws Exception {
    write("sales.csv", "zip\n1\n");
    run("CREATE TABLE kept (a INT)");
    String alter = "ALTER TABLE files.sales SET OPTIONS ";
    assertFails(alter + "(delimeter ';')", "42", "did you mean 'delimiter'");
    assertFails(alter + "(path '..')", "42", "no option 'path'");
    assertFails(alter + "(decimal 'x')", "22023", "decimal");
    assertFails(alter + "(types 'zap VARCHAR')", "42703", "did you mean 'zip'");
    assertFails("ALTER TABLE files.sails SET OPTIONS (skip 1)", "42P01", "did you mean 'sales'");
    assertFails("ALTER TABLE kept SET OPTIONS (skip 1)", "42", "Only a file");
    assertFails("ALTER TABLE sales RESET OPTIONS (skip)", "42704", "no option 'skip'");
    connection.setReadOnly(true);
    assertFails(alter + "(skip 1)", "25006", "read-only");
    assertThat(rows("SELECT options, columns FROM system.files")).isEqualTo("null|zip BIGINT");
  }

  @Test
  void systemFilesShowsHowEachWasUnderstood() throws Exception {
    write("bad.csv", "a,b\n1,2\n1,2,3\n");
    write("eu.csv", "Report\n\nday;unit price\n31/01/2026;1,5\n");
    write("in/bare.tsv", "1\t2\n3\t4\n");
    run("CREATE SOURCE s TYPE csv OPTIONS (path 'in', aggregate_in_source false)");
    run("ALTER TABLE s.bare SET OPTIONS (types 'column0 INT')");
    assertThat(rows("SELECT * FROM system.files WHERE error IS NULL ORDER BY 1"))
        .isEqualTo(
            "files|eu|null|null|eu.csv|38|1|UTF-8|;|3|,|day first"
                + "|day DATE, \"unit price\" DECIMAL(18,1); "
                + "s|bare|types 'column0 INT'|null|bare.tsv|8|2|UTF-8|\\t|null|null|null"
                + "|column0 INTEGER, column1 BIGINT");
    assertThat(rows("SELECT rows, decimal, error FROM system.files WHERE table_name = 'bad'"))
        .startsWith("null|null|bad.csv, row 3");
  }
}
