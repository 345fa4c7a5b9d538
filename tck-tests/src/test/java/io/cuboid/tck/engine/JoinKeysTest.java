package io.cuboid.tck.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.Oracle;
import io.cuboid.tck.database.Sql;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scans that a join's keys narrow give DuckDB's answers, however the keys lie and are stored. */
class JoinKeysTest {
  private static final List<String> QUERIES =
      List.of(
          "SELECT b.id, s.id FROM big b JOIN small s ON b.k = s.k",
          "SELECT b.id, s.id FROM big b RIGHT JOIN small s ON b.k = s.k",
          "SELECT COUNT(*), SUM(b.id) FROM big b JOIN small s ON b.k IS NOT DISTINCT FROM s.k",
          "SELECT COUNT(*), SUM(b.id) FROM big b JOIN small s ON b.k = s.k JOIN small t ON b.k = t.k AND t.id < 9",
          "SELECT id FROM small s WHERE EXISTS (SELECT 1 FROM big b WHERE b.k = s.k AND b.id % 3 = s.id % 3)",
          "SELECT id FROM small s WHERE NOT EXISTS (SELECT 1 FROM big b WHERE b.k = s.k)",
          "SELECT id FROM small s WHERE NOT EXISTS (SELECT 1 FROM big b WHERE b.k IS NOT DISTINCT FROM s.k)",
          "SELECT id FROM small WHERE k NOT IN (SELECT k FROM big)",
          "SELECT id FROM small WHERE k IN (SELECT k FROM big GROUP BY k HAVING COUNT(*) > 1)");

  /** Few values are stored as codes; close ones make an exact set and far ones a hashed set. */
  @ParameterizedTest
  @CsvSource({"200, 1", "200, 46116860184273879", "5000, 7", "5000, 1844674407370955"})
  void narrowedScansLoseNoRow(int variety, long step) throws SQLException {
    Random random = new Random(variety + step);
    try (Oracle oracle = new Oracle(DriverManager.getConnection("jdbc:cuboid:"))) {
      oracle.execute("CREATE TABLE big (id INT, k BIGINT)");
      oracle.execute("CREATE TABLE small (id INT, k BIGINT)");
      for (int segment = 0; segment < 3; segment++) {
        oracle.execute(
            "INSERT INTO big VALUES " + rows(random, 1000 * segment, 1000, variety, step));
      }
      oracle.execute("INSERT INTO small VALUES " + rows(random, 0, 60, variety, step));
      oracle.execute("DELETE FROM big WHERE id % 11 = 0");

      for (String change : List.of("id < 0", "k IS NULL", "id > 0")) {
        oracle.execute("DELETE FROM small WHERE " + change);
        for (String query : QUERIES) {
          oracle.assertSame(query);
        }
        if (change.equals("k IS NULL")) {
          for (String query : List.of(QUERIES.get(0), QUERIES.get(5))) {
            assertThat(Sql.rows(oracle.cuboid(), "EXPLAIN ANALYZE " + query))
                .anyMatch(line -> line.matches(".*Scan main.big.*narrowed to \\d+ join keys.*"));
          }
        }
      }
    }
  }

  @Test
  void theEndsOfBigint() throws SQLException {
    try (Oracle oracle = new Oracle(DriverManager.getConnection("jdbc:cuboid:"))) {
      oracle.execute("CREATE TABLE big (id INT, k BIGINT)");
      oracle.execute("CREATE TABLE small (id INT, k BIGINT)");
      oracle.execute("INSERT INTO big VALUES " + rows(new Random(1), 0, 1000, 5000, 1));
      for (long key : new long[] {Long.MAX_VALUE, Long.MAX_VALUE - 1, Long.MIN_VALUE}) {
        oracle.execute("INSERT INTO big VALUES (1, CAST('" + key + "' AS BIGINT))");
        oracle.execute("INSERT INTO small VALUES (1, CAST('" + key + "' AS BIGINT))");
        for (String query : QUERIES) {
          oracle.assertSame(query);
        }
      }
    }
  }

  /**
   * So many keys that no list is sent, all threads build the table, and some halves of hashes
   * collide.
   */
  @Test
  void manyKeys() throws SQLException {
    try (Oracle oracle = new Oracle(DriverManager.getConnection("jdbc:cuboid:?threads=3"))) {
      oracle.execute(
          "CREATE TABLE digits AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) v (d)");
      oracle.execute(
          """
        CREATE TABLE big AS
        SELECT id, CASE WHEN id % 97 > 0 THEN 'clé ' || CAST(id % 290000 AS VARCHAR) END AS k,
          'à' || CAST(id % 30000 AS VARCHAR) AS coded, CAST(id AS BIGINT) * id * 1000003 AS far
        FROM (SELECT a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d + 100000 * f.d AS id
          FROM digits a, digits b, digits c, digits d, digits e, digits f WHERE f.d < 3) ids
        """);
      oracle.execute("CREATE TABLE small AS SELECT * FROM big WHERE id % 25 = 0 OR id = 97");
      String join = "SELECT count(*), sum(b.id), sum(s.id) FROM big b JOIN small s ON ";
      // Sorted keys that repeat are stored as runs, which are filtered whole.
      oracle.execute(
          "CREATE TABLE runs AS SELECT id, NULLIF(id - id % 4, 400) AS k FROM big WHERE id % 7 > 0 ORDER BY id");
      oracle.execute("DELETE FROM runs WHERE id % 1000 = 1");
      oracle.assertSame("SELECT count(*), sum(r.id) FROM runs r JOIN small s ON r.k = s.id");
      oracle.assertSame(
          "SELECT count(*), sum(r.id) FROM runs r JOIN small s ON r.k = s.id + 4 AND s.id % 3 = 0");
      oracle.assertSame(join + "b.k = s.k");
      oracle.assertSame(join + "b.k IS NOT DISTINCT FROM s.k");
      oracle.assertSame(join + "b.coded = s.coded");
      oracle.assertSame(
          "SELECT count(s.id), sum(s.id) FROM big b LEFT JOIN big s ON b.far = s.far");
      oracle.assertSame("SELECT count(s.id) FROM big b LEFT JOIN big s ON b.far + 1 = s.far");
      oracle.assertSame(
          "SELECT count(*), sum(s.id) FROM big b JOIN big s ON b.k = s.k AND b.id % 2 = s.id % 2");
      assertThat(Sql.rows(oracle.cuboid(), "EXPLAIN ANALYZE " + join + "b.k = s.k"))
          .anyMatch(
              line ->
                  line.matches(".*Scan main.big.*\\[\\d{5} rows.*narrowed to \\d{5} join keys.*"));
    }
  }

  private static String rows(Random random, int firstId, int count, int variety, long step) {
    return IntStream.range(firstId, firstId + count)
        .mapToObj(
            id ->
                "("
                    + id
                    + ", "
                    + (random.nextInt(10) == 0
                        ? "NULL"
                        : (random.nextInt(variety) - variety / 2) * step)
                    + ")")
        .collect(joining(", "));
  }
}
