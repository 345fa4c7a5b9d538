package io.cuboid.tck.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.tck.database.Sql;
import io.cuboid.tck.script.Mode;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Text with too many values for a small dictionary gives DuckDB's answers, however it is read. */
class LongTextTest {
  private static final int ROWS = 300_000;
  private static final String COLUMNS =
      "id INTEGER, url VARCHAR, phrase VARCHAR, note VARCHAR, number VARCHAR";
  private static final List<String> QUERIES =
      List.of(
          "count(*), count(url), count(phrase), count(note) FROM @",
          "sum(length(url)), sum(length(phrase)), sum(length(note)) FROM @",
          "sum(strlen(url)), sum(strlen(phrase)), sum(strlen(note) - length(note)) FROM @",
          "sum(length(url)), min(url), max(url), max(phrase), min(note) FROM @",
          "count(*), sum(length(url)) FROM @ WHERE url <> '' AND note <> '' AND phrase IS NULL",
          "count(*), max(url) FROM @ WHERE length(url) > 30 OR url IS NULL",
          "count(*), sum(id) FROM @ WHERE url LIKE '%7é%' AND note NOT LIKE '%11%'",
          "count(*), sum(id) FROM @ WHERE coalesce(url, 'PAGE/1') ILIKE '%PAGE/1%'",
          "count(*), sum(id) FROM @ WHERE url LIKE '%77%' OR phrase LIKE '%77%'",
          "count(*), sum(CAST(number AS INTEGER)) FROM @ WHERE id % 1000 <> 5",
          "id, url, phrase, note FROM @ WHERE id % 9973 = 1 ORDER BY id",
          "id, url, length(url), url FROM @ ORDER BY url DESC NULLS LAST, id LIMIT 5",
          "count(DISTINCT url), count(DISTINCT phrase), count(DISTINCT upper(url)) FROM @",
          "url, count(*) AS n FROM @ GROUP BY url ORDER BY n DESC, url NULLS LAST LIMIT 9",
          "regexp_replace(url, '^https://([^/]+)/.*$', '\\1') AS host, min(url), sum(length(url)) FROM @ GROUP BY 1 ORDER BY 1 NULLS LAST");

  @TempDir Path folder;

  @Test
  void agreesWithDuckDb() throws IOException, SQLException {
    Path file = writeRows();
    try (Connection cuboid = Mode.DEFAULT.open(folder);
        Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement ours = cuboid.createStatement();
        Statement theirs = duckDb.createStatement()) {
      String select =
          "CREATE TABLE t AS SELECT id, replace(url, '-', '') AS url, phrase, replace(note, '-', '') AS note, number FROM ";
      ours.execute(select + "read_csv('rows.txt', types => '" + COLUMNS + "')");
      theirs.execute(select + "read_csv('" + file + "', types = {'number': 'VARCHAR'})");
      for (Statement statement : List.of(ours, theirs)) {
        statement.execute("DELETE FROM t WHERE id % 101 = 0");
      }
      assertThat(
              Sql.rows(
                  cuboid,
                  "SELECT encodings FROM system.columns WHERE column_name IN ('url', 'note')"))
          .containsExactly("dictionary", "compressed text");
      for (String query : QUERIES) {
        List<String> expected = Sql.rows(duckDb, "SELECT " + query.replace("@", "t"));
        for (String hint : List.of("/*+ parallel(1) */", "/*+ external */", "/*+ parallel(3) */")) {
          String sql = "SELECT " + query.replace("@", hint + " t");
          assertThat(Sql.rows(cuboid, sql)).as(sql).isEqualTo(expected);
        }
      }

      // An entry raises its error only if a row that has it gets as far as the cast.
      String guarded =
          "SELECT count(*) FROM t WHERE id % 1000 <> 5 AND CAST(number AS INTEGER) >= 0";
      assertThat(Sql.rows(cuboid, guarded))
          .isEqualTo(Sql.rows(duckDb, "SELECT count(*) FROM t WHERE id % 1000 <> 5"));
      assertThatThrownBy(() -> Sql.rows(cuboid, guarded.replace("<> 5", "<> 6")))
          .hasMessageContaining("none");
    }
  }

  /** A lone dash stands for empty text. */
  private Path writeRows() throws IOException {
    Path file = folder.resolve("rows.txt");
    Random random = new Random(9);
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      out.write("id,url,phrase,note,number\n");
      for (int id = 0; id < ROWS; id++) {
        int page = (int) (200_000 * Math.pow(random.nextDouble(), 2));
        String url =
            page == 3
                ? ""
                : page == 4
                    ? "-"
                    : "https://h"
                        + page % 13
                        + ".org/page/"
                        + page
                        + "é".repeat(page == 90 ? 2_000 : page % 4);
        String phrase = random.nextInt(3) > 0 ? "" : "слово " + random.nextInt(400_000);
        String note = id % 500 == 1 ? "" : id % 500 == 2 ? "-" : "note " + id + "😀".repeat(id % 3);
        String number = id % 1000 == 5 ? "none" : Integer.toString(random.nextInt(100_000));
        out.write(id + "," + url + "," + phrase + "," + note + "," + number + "\n");
      }
    }
    return file;
  }
}
