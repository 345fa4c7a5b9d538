package io.cuboid.tck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.cli.Main;
import io.cuboid.cli.StandardStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlCommandTest {
  private static final String AWKWARD =
      "SELECT 12345678901234567890.10 AS n, 'a,\"好\"\nb' AS t, '' AS e, CAST(NULL AS INT) AS z";

  @TempDir Path folder;

  private Outcome sql(String... options) {
    return Outcome.of(
        Stream.concat(Stream.of("sql", folder.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  private String script(String text) throws IOException {
    return Files.writeString(folder.resolve("script.sql"), text).toString();
  }

  @Test
  void aTableAlignsAndShowsControlCharacters() {
    String query = "SELECT * FROM (VALUES ('a\u001b\n', 5), (NULL, 100)) t (name, n) ORDER BY n";

    assertThat(sql("-e", query).result())
        .isEqualTo(
            """
            name       n
            -------  ---
            a\\x1B\\n    5
            NULL     100
            """);
  }

  @Test
  void aTableLongerThanItsMeasuredPartLosesNoRow() throws IOException {
    List<String> numbers = IntStream.range(1_000, 3_500).mapToObj(String::valueOf).toList();
    Files.writeString(folder.resolve("t.csv"), "n\n" + String.join("\n", numbers));

    assertThat(sql("-e", "SELECT n FROM t ORDER BY n").result().lines().skip(2)).isEqualTo(numbers);
  }

  @Test
  void csvTellsNullFromEmptyText() {
    assertThat(sql("--format", "csv", "-e", AWKWARD).result())
        .isEqualTo("n,t,e,z\n12345678901234567890.10,\"a,\"\"好\"\"\nb\",\"\",\n");
  }

  @Test
  void formulasAreEscapedUnlessAskedOtherwise() {
    String query = "SELECT '=1+1' a, -1 b, '+1 (555) 010-0100' c";
    String escaped = "a,b,c\n'=1+1,-1,+1 (555) 010-0100\n";

    assertThat(sql("--format", "csv", "-e", query).result()).isEqualTo(escaped);
    assertThat(sql("--format", "csv", "--escape-formulas", "-e", query).result())
        .isEqualTo(escaped);
    assertThat(sql("--format", "csv", "--no-escape-formulas", "-e", query).result())
        .isEqualTo(escaped.replace("'", ""));
  }

  @Test
  void jsonKeepsEveryDigitAndEveryColumn() {
    String query = AWKWARD + ", TRUE AS z, CAST('NaN' AS DOUBLE) AS z_2; SELECT 1 WHERE FALSE";

    assertThat(sql("--format", "json", "-e", query).result())
        .isEqualTo(
            """
            [
            {"n":12345678901234567890.10,"t":"a,\\"好\\"\\nb","e":"","z":null,"z_3":true,"z_2":"NaN"}
            ]
            []
            """);
  }

  @Test
  void aScriptStopsAtItsFirstFailureAndNamesTheLine() throws IOException {
    String file =
        script(
            "\uFEFFCREATE TABLE t (a INT);\r\n-- a; comment\r\nINSERT INTO t VALUES (1);\r\n\r\n"
                + "SELECT aa FROM t;\r\nINSERT INTO t VALUES (2);");

    Outcome outcome = sql("-f", file);

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains("42703", "line 5, column 8 of " + file, "did you mean 'a'");
    assertThat(sql("--format", "csv", "-e", "SELECT a FROM t").result()).isEqualTo("a\n1\n");
  }

  @Test
  void variablesAreOnAndOnlyEverValues() {
    assertThat(sql("--var", "v=it's=${x}", "--format", "csv", "-e", "SELECT '<${v}>' a").result())
        .isEqualTo("a\n<it's=${x}>\n");
    assertThat(sql("-e", "SELECT '${nope}'").err()).contains("Unknown variable 'nope'");
  }

  @Test
  void warningsGoToStandardError() {
    Outcome outcome = sql("--format", "csv", "-e", "SELECT /*+ turbo */ 1 a");

    assertThat(outcome.out()).isEqualTo("a\n1\n");
    assertThat(outcome.err()).startsWith("Warning").contains("turbo");
  }

  @Test
  void aPipeIsAScript() {
    Outcome piped = Outcome.withInput("SELEC;\nSELECT 2;\n", "sql", "jdbc:cuboid:");

    assertThat(piped.status()).isEqualTo(1);
    assertThat(piped.out()).isEmpty();
  }

  @Test
  void aTableAlignsWideAndCombiningCharacters() {
    String query = "SELECT * FROM (VALUES ('北京市', 1), ('e\u0301', 2), ('😀', 3)) t (城市, n)";

    assertThat(sql("-e", query + " ORDER BY n").result().lines())
        .containsExactly("城市    n", "------  -", "北京市  1", "e\u0301       2", "😀      3");
  }

  @Test
  void aPositionIsTheScriptsOwn() {
    assertThat(sql("-e", "SELECT 1;\n\nSELECT 1,\n  nope").err())
        .startsWith("Error 42703 at line 4, column 3 of -e: ");
    assertThat(sql("-e", "SELECT 1;\r\nSELECT 2; SELECT nope").err())
        .startsWith("Error 42703 at line 2, column 18 of -e: ");
    assertThat(sql("--var", "v=a long value", "-e", "\nSELECT 1,\n'${v}', nope").err())
        .startsWith("Error 42703 at line 3 of -e: ");
    assertThat(sql("-e", "CREATE TABLE t (a INT);\nCALL olap('t',\n\n'{grup: []}')").err())
        .contains("starts at line 2 of -e: In the olap request: Line 1, column 2");
    assertThat(
            sql("-e", "\nCALL olap('t', '{aggregate: [{func: \"sum\", field: \"a + b\"}]}')").err())
        .contains("starts at line 2 of -e: In the olap request: Line 1");
  }

  @Test
  void wrongUsageIsStatusTwo() throws IOException {
    Path latin = Files.write(folder.resolve("latin.sql"), new byte[] {'\'', (byte) 0xE9, '\''});

    assertThat(
            List.of(
                Outcome.of(),
                Outcome.of("sql"),
                Outcome.of("sql", ""),
                sql("--format", "xml"),
                sql("--var", "nameless"),
                sql("-e", "SELECT 1", "-f", script("SELECT 2")),
                sql("-e", "SELECT '\uFFFD'"),
                sql("-f", folder.resolve("missing.sql").toString()),
                sql("-f", latin.toString())))
        .allMatch(each -> each.status() == 2 && each.out().isEmpty() && !each.err().isEmpty());
  }

  @Test
  void outputThatCannotBeWrittenIsAFailure() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    StandardStreams terminal =
        StandardStreams.of(InputStream.nullInputStream(), closed, new ByteArrayOutputStream());

    assertThat(Main.run(terminal, "sql", "jdbc:cuboid:", "-e", "SELECT 1")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TIMESTAMP", "VARCHAR"})
  void aHiveScriptRunsAsTyped(String placedAt) throws IOException {
    sql(
            "-e",
            """
            CREATE TABLE orders (shop_id INT, amount DECIMAL(8,2), placed_at %s);
            INSERT INTO orders VALUES (1, 1, '2026-01-31 23:59:59'), (1, 2, '2026-02-01 00:00:00'),
              (1, 4, '2026-03-09 00:00:00'), (2, 8, '2026-03-08 23:59:59'), (1, 16, '2026-03-10 08:00:00')
            """
                .formatted(placedAt))
        .result();
    String file =
        script(
            """
            set hive.new.job.grouping.set.cardinality = 100;
            select shop_id, is_1day, sum(amount), grouping__id,
                   concat_ws(':', case when shop_id is not null then 'shop_id' else null end,
                                  case when is_1day is not null then 'is_1day' else null end) as group_id
            from (select *, case when datediff('${DP_1_DAYS_AGO_Y_m_d}', substr(placed_at,1,10)) <= 0 then 1 else 0 end as is_1day
                  from orders where to_date(placed_at) >= '${DP_FIRST_DAY_PRE_MONTH_Y_m_d}') t
            group by shop_id, is_1day grouping sets ((shop_id, is_1day), (shop_id), ());
            """);

    String csv = sql("-f", file, "--var", "run_date=2026-03-10", "--format", "csv").result();

    assertThat(csv.lines().skip(1))
        .containsExactlyInAnyOrder(
            "1,0,2.00,0,shop_id:is_1day",
            "1,1,20.00,0,shop_id:is_1day",
            "2,0,8.00,0,shop_id:is_1day",
            "1,,22.00,1,shop_id",
            "2,,8.00,1,shop_id",
            ",,30.00,3,\"\"");
  }
}
