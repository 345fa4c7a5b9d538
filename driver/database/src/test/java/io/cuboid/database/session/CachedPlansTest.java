package io.cuboid.database.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.execution.Result;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Which commits outdate a cached plan, and that neither it nor a prepared query changes an answer.
 */
class CachedPlansTest {
  private static final String CUBE =
      "CUBE c AS FACT f (FROM a DIMENSIONS (k AS k) MEASURES (sum(n) AS total))";

  @TempDir Path folder;
  private Session boss;
  private Session ann;
  private int unusedSetting = 5_000;

  @BeforeEach
  void open() {
    boss = Session.open(folder, Settings.of(Map.of(), Map.of()));
    run(
        boss,
        "CREATE USER boss PASSWORD 'p' ADMIN",
        "CREATE USER ann PASSWORD 'p'",
        "CREATE ROLE staff",
        "GRANT ROLE staff TO ann",
        "CREATE TABLE a AS SELECT 1 AS k, 10 AS n",
        "CREATE TABLE b AS SELECT 1 AS k, 20 AS n",
        "CREATE VIEW v AS SELECT k, n FROM a",
        "CREATE " + CUBE,
        "GRANT SELECT ON a TO staff",
        "GRANT SELECT ON v TO staff",
        "GRANT SELECT ON c TO staff");
    ann = Session.open(folder, Settings.of(Map.of("user", "ann", "password", "p"), Map.of()));
  }

  @AfterEach
  void close() {
    ann.close();
    boss.close();
  }

  @Test
  void aCommitOutdatesOnlyThePlansThatReadWhatItChanged() {
    List<String> queries =
        List.of(
            "SELECT sum(n) FROM a", "SELECT n FROM v", "SELECT k, sum(total) FROM c GROUP BY k");
    Map<String, String> replanned = new LinkedHashMap<>();
    replanned.put("INSERT INTO b VALUES (2, 2)", "");
    replanned.put("CREATE VIEW other AS SELECT * FROM a", "");
    replanned.put("CREATE ROLLUP rb ON b GROUP BY k", "");
    replanned.put("GRANT SELECT ON b TO staff", "");
    replanned.put("CREATE POLICY p ON b TO ann USING (k = 1)", "");
    replanned.put("CREATE USER bob PASSWORD 'p'", "");
    replanned.put("DROP TABLE b CASCADE", "");
    replanned.put("CREATE OR REPLACE VIEW v AS SELECT k, 2 * n AS n FROM a", "1");
    replanned.put("GRANT SELECT ON v TO bob", "1");
    replanned.put("CREATE ROLLUP rc ON c GROUP BY k", "2");
    replanned.put("DROP ROLLUP rc", "2");
    replanned.put("INSERT INTO a VALUES (2, 2)", "012");
    replanned.put("CREATE POLICY p ON a TO ann USING (k = 1)", "012");
    replanned.put("CREATE ROLE guests", "");
    replanned.put("GRANT ROLE guests TO staff", "012");
    replanned.put("SET DATABASE time_zone = 'Asia/Tokyo'", "012");
    run(ann, queries.toArray(String[]::new));

    replanned.forEach(
        (commit, expected) -> {
          run(boss, commit);
          assertThat(
                  IntStream.range(0, 3)
                      .filter(at -> isPlanned(ann, queries.get(at)))
                      .mapToObj(Integer::toString)
                      .collect(Collectors.joining()))
              .as(commit)
              .isEqualTo(expected);
        });
  }

  @Test
  void neitherAPlanNorAPreparedQueryHoldsAnOldSnapshot() {
    String query = "SELECT k, sum(total) FROM c GROUP BY k";
    List<WeakReference<Source>> snapshots = new ArrayList<>();
    ann.setScanListener(
        (plan, splits) -> {
          snapshots.add(new WeakReference<>(Source.of(plan.firstScan().table())));
          return splits;
        });
    PreparedCommand prepared = ann.prepare(query);
    String before = answer(() -> execute(prepared, List.of()));
    run(boss, "DROP TABLE b");
    assertThat(isPlanned(ann, query)).isFalse();

    for (int tries = 0; tries < 20 && snapshots.get(0).get() != null; tries++) {
      System.gc();
    }

    assertThat(snapshots.get(0).get()).isNull();
    assertThat(answer(() -> execute(prepared, List.of()))).isEqualTo(before);
  }

  @Test
  void adviceOnRollupsFollowsTheQueriesWithoutACommit() {
    assertThat(answer(boss, "CALL suggest_rollups('c')")).isEqualTo("[]");
    run(boss, "SELECT k, sum(total) FROM c GROUP BY k");
    assertThat(answer(boss, "CALL suggest_rollups('c')")).contains("CREATE ROLLUP");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void answersEqualThoseOfAnUncachedRun(int seed) {
    List<String> commits =
        List.of(
            "INSERT INTO @ (k, n) VALUES (#, #)",
            "INSERT INTO @ (k, n) VALUES (#, #)",
            "UPDATE @ SET n = n + 1 WHERE k = #",
            "DELETE FROM @ WHERE k = #",
            "OPTIMIZE TABLE @",
            "CREATE OR REPLACE TABLE @ AS SELECT # AS k, 1.5 AS n",
            "ALTER TABLE @ ADD COLUMN extra INT",
            "ALTER TABLE @ DROP COLUMN extra",
            "ALTER TABLE b RENAME TO hidden",
            "ALTER TABLE hidden RENAME TO b",
            "CREATE OR REPLACE VIEW v AS SELECT k, # * n AS n FROM @",
            "DROP VIEW v",
            "CREATE OR REPLACE " + CUBE.replace("FROM a", "FROM @"),
            "CREATE OR REPLACE ROLLUP r ON @ GROUP BY k",
            "CREATE OR REPLACE ROLLUP r ON c GROUP BY k",
            "DROP ROLLUP r",
            "REFRESH ROLLUP r",
            "GRANT SELECT ON @ TO staff",
            "GRANT SELECT ON v TO ann",
            "GRANT SELECT ON c TO PUBLIC",
            "REVOKE SELECT ON @ FROM staff",
            "GRANT ROLE staff TO ann",
            "GRANT ROLE staff TO ann",
            "REVOKE ROLE staff FROM ann",
            "RESTRICT @ (n)",
            "UNRESTRICT @ (n)",
            "GRANT SELECT (n) ON @ TO ann",
            "REVOKE SELECT ON @ FROM ann",
            "CREATE OR REPLACE POLICY p ON @ TO staff USING (k <= #)",
            "CREATE OR REPLACE POLICY p ON a TO ann USING (k IN (SELECT k FROM b))",
            "CREATE OR REPLACE POLICY p ON c TO ann USING (k <> #)",
            "DROP POLICY p ON @",
            "DROP POLICY p ON c");
    List<String> queries =
        List.of(
            "SELECT * FROM a",
            "SELECT k, sum(n) FROM b GROUP BY k",
            "SELECT * FROM v",
            "SELECT k, sum(total) FROM c GROUP BY k",
            "SELECT count(*) FROM r",
            "SELECT a.k, v.n FROM a JOIN v ON a.k = v.k",
            "SELECT CAST(n AS DATE) FROM a",
            "SELECT CAST('x' || n AS INT) FROM v");
    Map<List<Object>, PreparedCommand> prepared = new HashMap<>();
    Random random = new Random(seed);
    List<String> history = new ArrayList<>();
    int reused = 0;
    int withRows = 0;
    for (int step = 0; step < 120; step++) {
      String commit =
          commits
              .get(random.nextInt(commits.size()))
              .replace("@", random.nextBoolean() ? "a" : "b")
              .replace("#", Integer.toString(1 + random.nextInt(3)));
      history.add(commit);
      assertThat(answer(boss, commit)).as(commit).doesNotStartWith("42601");
      for (Session session : List.of(boss, ann)) {
        for (String query : queries) {
          String expected = uncached(session, query);
          long optimized = optimized();
          assertThat(answer(session, query))
              .as("%s as %s after %s", query, session.user(), history)
              .isEqualTo(expected);
          withRows += expected.startsWith("[[") ? 1 : 0;
          reused += expected.startsWith("[[") && optimized() == optimized ? 1 : 0;
          // Each argument is new, so this is the kept binding and no cached plan.
          List<Expr.Literal> limit = List.of(new Expr.Literal(1000L + step, Type.INTEGER));
          assertThat(
                  answer(
                      () ->
                          execute(
                              prepared.computeIfAbsent(
                                  List.of(session, query),
                                  key -> session.prepare(query + " LIMIT ?")),
                              limit)))
              .as("prepared %s as %s after %s", query, session.user(), history)
              .isEqualTo(expected);
        }
      }
    }
    assertThat(withRows).isGreaterThan(500);
    assertThat(reused).isGreaterThan(withRows / 3);
  }

  /** Settings are part of every cache's key, and these have never been used. */
  private String uncached(Session session, String query) {
    try (Session fresh = session.fork()) {
      run(fresh, "SET max_grouping_sets = " + ++unusedSetting);
      return answer(fresh, query);
    }
  }

  private boolean isPlanned(Session session, String query) {
    long before = optimized();
    run(session, query);
    return optimized() > before;
  }

  private long optimized() {
    return boss.planningCounters().optimized().sum();
  }

  private static Result execute(PreparedCommand command, List<Expr.Literal> arguments) {
    return command.execute(arguments, ExpectedResult.EITHER, 0, new Cancellation());
  }

  private static void run(Session session, String... statements) {
    for (String sql : statements) {
      assertThat(answer(session, sql)).as(sql).startsWith("[");
    }
  }

  private static String answer(Session session, String sql) {
    return answer(() -> session.execute(sql, 0, new Cancellation()));
  }

  /** The sorted rows, or the error. An error in the data counts by whether it quotes a value. */
  private static String answer(Supplier<Result> statement) {
    List<String> lines = new ArrayList<>();
    try {
      if (statement.get() instanceof Result.Rows rows) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          for (int row = 0; row < batch.size(); row++) {
            int at = row;
            lines.add(batch.columns().stream().map(column -> column.get(at)).toList().toString());
          }
        }
      }
    } catch (CuboidException e) {
      String state = e.state().code();
      return state
          + " "
          + (state.startsWith("22") ? e.getMessage().contains("'x") : e.getMessage());
    }
    return lines.stream().sorted().toList().toString();
  }
}
