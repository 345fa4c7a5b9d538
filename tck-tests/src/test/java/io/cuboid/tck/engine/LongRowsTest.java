package io.cuboid.tck.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.Session;
import io.cuboid.database.session.Settings;
import io.cuboid.engine.column.Batches;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each operator cuts long rows into small batches, and gives the rows that it gives for short ones.
 * A few values are long, so that neither an average nor the first rows tell how much will come.
 */
class LongRowsTest {
  private static final int LONG = 300_000;

  private static Session longRows;
  private static Session shortRows;

  @BeforeAll
  static void load() {
    longRows = open(LONG);
    shortRows = open(0);
  }

  @AfterAll
  static void close() {
    longRows.close();
    shortRows.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT n, s FROM plain",
        "SELECT n, s FROM plain WHERE mod(n, 3) <> 1 AND s || 'y' LIKE '%0-%y'",
        "SELECT n, s FROM coded",
        "SELECT n FROM coded WHERE n || s || n LIKE '1%7'",
        "SELECT n, n || '-' || repeat('x', CASE WHEN n < 40 THEN pad ELSE 0 END) FROM n",
        "SELECT n, 'a-' || repeat('x', pad) FROM n WHERE n < 60",
        "SELECT n, s FROM plain ORDER BY n",
        "SELECT n, s FROM coded ORDER BY s, n",
        "SELECT s, count(*) FROM plain WHERE n < 40 GROUP BY s",
        "SELECT n.n, p.s FROM n LEFT JOIN plain p ON p.n = n.n",
        "SELECT n.n, p.s FROM plain p JOIN n ON mod(n.n, 100) = p.n",
        "SELECT a.s, b.s FROM plain a FULL JOIN coded b ON floor(a.n / 4) = floor(b.n / 4) + 5 AND a.s < b.s AND a.n <> 25",
        "SELECT a.n FROM plain a WHERE NOT EXISTS (SELECT 1 FROM coded b WHERE mod(b.n, 9) = mod(a.n, 9) AND b.n < a.n AND b.s > a.s)",
        "SELECT n, first_value(s) OVER (PARTITION BY n < 70 ORDER BY n = 0 DESC, n) FROM plain WHERE n > 38 OR n = 0",
        "SELECT n, min(s) OVER (ORDER BY n ROWS 50 PRECEDING) FROM plain WHERE n > 38",
        "SELECT n, string_agg(s, ',') OVER (PARTITION BY n < 90) FROM (SELECT * FROM plain WHERE n > 38 ORDER BY n) WHERE n < 90"
      })
  void batchesStaySmallAndTheAnswerStaysTheSame(String sql) {
    assertThat(rows(longRows, sql)).isNotEmpty().isEqualTo(rows(shortRows, sql));
  }

  /** The first 40 rows of both tables are long; in one they repeat, and so have a dictionary. */
  private static Session open(int padding) {
    Session session = Session.open(null, Settings.of(Map.of(), Map.of()));
    String pad = " || '-' || repeat('x', CASE WHEN n < 40 THEN pad ELSE 0 END) AS s FROM n";
    for (String sql :
        List.of(
            "CREATE TABLE n AS WITH d (d) AS (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)"
                + " SELECT a.d * 100 + b.d * 10 + c.d AS n, "
                + padding
                + " AS pad FROM d a, d b, d c WHERE a.d < 3 ORDER BY 1",
            "CREATE TABLE plain AS SELECT n, (n + 100)" + pad,
            "CREATE TABLE coded AS SELECT n, (CASE WHEN n < 40 THEN 130 ELSE 200 END + mod(n, 2))"
                + pad)) {
      session.execute(sql, 0, new Cancellation());
    }
    return session;
  }

  /** Sorted, and with each text up to its padding. */
  private static List<String> rows(Session session, String sql) {
    List<String> lines = new ArrayList<>();
    try (Result.Rows rows = (Result.Rows) session.execute(sql, 0, new Cancellation())) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        assertThat(Batches.flatBytes(batch)).isLessThan(3L * Batch.MAX_BYTES);
        for (int row = 0; row < batch.size(); row++) {
          StringBuilder line = new StringBuilder();
          for (Vector column : batch.columns()) {
            String value = String.valueOf(column.get(row));
            line.append(value, 0, value.contains("-") ? value.indexOf('-') : value.length())
                .append(' ');
          }
          lines.add(line.toString());
        }
      }
    }
    return lines.stream().sorted().toList();
  }
}
