package io.cuboid.tck.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.Oracle;
import io.cuboid.tck.Rows;
import io.cuboid.tck.script.Mode;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The short cuts of the scanner and the aggregation give DuckDB's answers, as the general way under
 * {@code no_pushdown} does, on NULLs, sums past a long, deleted rows and differing dictionaries.
 */
class FastPathsTest {
  private static final List<String> HINTS =
      List.of("/*+ parallel(3) */ ", "/*+ external */ ", "/*+ no_pushdown */ ");

  private static final String LEAST = "-9223372036854775807 - 1";
  private static final String MOST = "9223372036854775807";

  @TempDir static Path folder;
  private static Oracle oracle;

  /** Three segments, of which the first has two row groups and each meets its values anew. */
  @BeforeAll
  static void load() throws SQLException {
    oracle = new Oracle(Mode.DEFAULT.open(folder));
    oracle.execute("CREATE TABLE digits (d BIGINT)");
    oracle.execute("INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
    oracle.execute(
        """
        CREATE TABLE t (id BIGINT, flag VARCHAR, trio INTEGER, job VARCHAR, code INTEGER,
          price DECIMAL(9,2), huge BIGINT, wide DECIMAL(30,2), note VARCHAR, ratio DOUBLE)
        """);
    insert(0, 140_000);
    insert(140_003, 160_000);
    insert(160_001, 160_900);
    oracle.execute(
        "DELETE FROM t WHERE id > 135000 AND id % 5 = 0 OR id > 135000 AND price > 9990");
  }

  private static void insert(int first, int end) throws SQLException {
    oracle.execute(
        """
        INSERT INTO t SELECT id, CAST(r %% 2 AS VARCHAR), NULLIF(r %% 3, 2),
          CASE WHEN r %% 23 > 0 THEN 'job' || CAST(r %% 23 + %1$d %% 7 AS VARCHAR) END, r %% 5003,
          CASE WHEN r %% 11 > 0 THEN (r - 3000) * 0.01 END,
          CASE r %% 97 WHEN 0 THEN NULL WHEN 1 THEN %3$s WHEN 2 THEN %4$s
            ELSE (r - 400000) * 9000000000000 END,
          CAST(r AS DECIMAL(16,2)) * CASE WHEN id %% 50000 = 7 THEN 10000000000000 ELSE 1 END,
          CASE WHEN r %% 13 > 0 THEN CAST(r AS VARCHAR) END, NULLIF(r %% 7, 0) * r / 4.0
        FROM (SELECT id, id * id %% 1000003 AS r
          FROM (SELECT a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d + 100000 * f.d AS id
            FROM digits a, digits b, digits c, digits d, digits e, digits f WHERE f.d < 2) ids
          WHERE id >= %1$d AND id < %2$d) draws
        ORDER BY id
        """
            .formatted(first, end, LEAST, MOST));
  }

  @AfterAll
  static void close() throws SQLException {
    oracle.close();
  }

  static List<String> queries() {
    return List.of(
        // Runs of rows of each width, and keys that share a digit or have their own.
        "SELECT flag, trio, job, sum(price), sum(id), count(*) FROM @t GROUP BY 1, 2, 3",
        "SELECT code, trio, count(*) FROM @t GROUP BY 1, 2",
        // Few rows, whose keys come from the slices that the filter read.
        "SELECT job, sum(price) FROM @t WHERE job IN ('job7', 'job9') AND flag = '1' AND trio = 0"
            + " GROUP BY 1",
        // Columns of which only the NULLs are read, unless something else needs their values.
        "SELECT flag, count(id), count(code), count(job), count(price), count(wide), count(note),"
            + " count(ratio) FROM @t GROUP BY 1",
        "SELECT count(price), sum(price + id), count(code), count(DISTINCT code), count(note),"
            + " max(note) FROM @t",
        "SELECT code % 4, count(code), count(a), sum(b) FROM (SELECT code, price a, price b FROM @t) u"
            + " GROUP BY 1",
        // Sums that pass a long, from the start or only late.
        "SELECT flag, sum(huge), sum(wide), sum(id * 1000000000) FROM @t GROUP BY 1",
        // Row groups that give statistics in place of rows, unless some are deleted or filtered.
        "SELECT count(*), count(flag), count(job), count(note), count(wide), count(ratio) FROM @t",
        "SELECT sum(id), sum(trio), avg(code), sum(price), sum(huge), count(trio) FROM @t",
        "SELECT min(id), max(id), min(trio), max(code), min(price), max(price), min(huge) FROM @t",
        "SELECT min(code), sum(code), max(huge), avg(huge) FROM @t WHERE id <= 131071",
        "SELECT min(trio), sum(price), count(*) FROM @t WHERE id < 0",
        "SELECT count(*) FROM @t WHERE trio <> 0 AND job <> 'job7'",
        "SELECT count(*), max(id) FROM @t WHERE flag = '1'",
        // Ranges over plain chunks.
        "SELECT count(*), sum(id) FROM @t WHERE id BETWEEN 77 AND 150001",
        "SELECT count(*), sum(id) FROM @t WHERE id > -4294967290 AND id < 131000",
        "SELECT count(*), sum(id) FROM @t WHERE id >= 131080 AND id < 4294967300",
        "SELECT count(*), sum(id) FROM @t WHERE price BETWEEN -10 AND 2500.50",
        "SELECT count(*), sum(id) FROM @t WHERE price > 500 AND price < 100",
        "SELECT count(*), sum(id) FROM @t WHERE huge > -9000000000000000000 AND huge < " + MOST,
        "SELECT count(*), sum(id) FROM @t WHERE huge > " + MOST,
        "SELECT count(*), sum(id) FROM @t WHERE huge <= " + LEAST,
        "SELECT count(*), sum(id) FROM @t WHERE id <> 140500 AND huge <> 0",
        // The bound of a top-N, which the scan applies.
        "SELECT id, price, note FROM @t ORDER BY price DESC NULLS LAST, id LIMIT 40",
        "SELECT id, price FROM @t ORDER BY price NULLS FIRST, id DESC LIMIT 40",
        "SELECT id, price FROM @t ORDER BY price DESC NULLS FIRST, id LIMIT 20 OFFSET 15000",
        "SELECT id, huge FROM @t WHERE flag = '0' ORDER BY huge NULLS LAST, id DESC LIMIT 40",
        "SELECT id FROM @t ORDER BY -price NULLS LAST, id LIMIT 40",
        "SELECT id FROM @t ORDER BY id LIMIT 3",
        "SELECT * FROM @t ORDER BY id DESC LIMIT 3",
        "SELECT * FROM @t WHERE note LIKE '%77%' ORDER BY note DESC, id LIMIT 9",
        "SELECT * FROM @t ORDER BY ratio DESC NULLS LAST, id LIMIT 9",
        "SELECT * FROM @t ORDER BY ratio NULLS FIRST, id DESC LIMIT 9",
        "SELECT * FROM @t ORDER BY wide DESC, id LIMIT 9",
        "SELECT * FROM @t ORDER BY code DESC, job NULLS FIRST, id LIMIT 90",
        "SELECT job FROM @t ORDER BY job DESC NULLS LAST LIMIT 9",
        "SELECT id, d FROM @t JOIN digits ON d = code ORDER BY id DESC LIMIT 9",

        // Ranges of a sort that are merged at once, and windows in buckets.
        "SELECT id FROM @t ORDER BY job NULLS LAST, note NULLS FIRST, id OFFSET 150000",
        "SELECT count(*), sum(id) FROM (SELECT id FROM @t QUALIFY dense_rank() OVER (PARTITION BY code ORDER BY trio DESC NULLS LAST) < 3) u",
        "SELECT count(*), sum(id) FROM (SELECT id FROM @t QUALIFY row_number() OVER (PARTITION BY job, flag ORDER BY id DESC) = 2) u",
        "SELECT sum(s), count(m), min(m) FROM (SELECT sum(price) OVER w s, max(note) OVER w m FROM @t WINDOW w AS (PARTITION BY job ORDER BY code)) u",
        // Remainders by a constant.
        "SELECT sum(price % 7), sum(id % -0.3), sum(huge % 1000), count(id % 0) FROM @t",
        // So many groups that the workers share their tables.
        "SELECT count(*), sum(n * k), sum(s), sum(j) FROM (SELECT id % 150000 k, count(*) n,"
            + " sum(huge) s, count(DISTINCT job) j FROM @t GROUP BY 1) u");
  }

  /** DuckDB is asked in two steps, since its own bound makes matched rows seem unmatched. */
  @Test
  void theBoundOfATopNStopsAtAFullJoin() throws SQLException {
    String joined = "SELECT id, d FROM t FULL JOIN digits ON d = id - 159990";
    String first = " ORDER BY id NULLS FIRST, d LIMIT 5";
    Rows expected =
        Rows.of(
            oracle.duckDb(),
            "WITH j AS MATERIALIZED (" + joined + ") SELECT id + 0 AS id, d FROM j" + first);
    assertThat(oracle.difference(joined + first, expected)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("queries")
  void agreesWithDuckDb(String sql) throws SQLException {
    Rows expected = Rows.of(oracle.duckDb(), sql.replace("@", ""));
    for (String hint : HINTS) {
      assertThat(oracle.difference(sql.replace("@", hint), expected)).as(hint).isEmpty();
    }
  }
}
