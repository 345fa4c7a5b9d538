package io.cuboid.tck.cube;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.Oracle;
import io.cuboid.tck.cube.CubeQueries.Pair;
import io.cuboid.tck.random.Dice;
import io.cuboid.tck.random.Trial;
import io.cuboid.tck.script.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** While the tables change, queries give DuckDB's answers both from rollups and from the facts. */
class RandomRollupsTest {
  /** Each run of so many seeds has its own data, definitions and changes, and the next mode. */
  private static final int SEEDS_PER_DATABASE = 40;

  private static final int SEEDS_PER_CHANGE = 4;
  private static final List<Mode> MODES = List.of(Mode.values());
  private static final String ROLLUP = "summary";

  @TempDir Path databases;
  private int asked;
  private int fromRollups;

  /**
   * What is queried.
   *
   * @param rollups what follows GROUP BY in each
   * @param copies what DuckDB runs after each change
   */
  private record Subject(
      String name,
      List<String> definitions,
      List<String> rollups,
      List<String> copies,
      LongFunction<Pair> queries) {}

  @Test
  void ofACube() throws IOException, SQLException {
    run(
        "cube-queries",
        dice -> {
          TradeCube cube = new TradeCube(dice);
          return new Subject(
              "trade",
              List.of(cube.definition(), CubeQueries.VIEW),
              cube.rollups(),
              Reference.factTables(cube),
              seed -> CubeQueries.generate(cube, seed));
        });
  }

  @Test
  void ofAPlainTable() throws IOException, SQLException {
    run(
        "rollup-queries",
        dice ->
            new Subject(
                "orders",
                List.of(),
                TableQueries.rollups(dice),
                List.of(),
                seed -> {
                  String sql = TableQueries.generate(seed);
                  return new Pair(sql, sql);
                }));
  }

  private void run(String name, Function<Dice, Subject> subjects) throws IOException, SQLException {
    Trial trial = new Trial(name);
    Map<Long, List<Long>> runs =
        Trial.seeds(SEEDS_PER_DATABASE * MODES.size())
            .boxed()
            .collect(groupingBy(seed -> seed / SEEDS_PER_DATABASE, TreeMap::new, toList()));
    for (Map.Entry<Long, List<Long>> run : runs.entrySet()) {
      Mode mode = MODES.get(Math.floorMod(run.getKey(), MODES.size()));
      try (Oracle oracle = new Oracle(mode.open(Files.createTempDirectory(databases, "db")))) {
        Dice dice = new Dice(~run.getKey());
        History history =
            new History(oracle, dice, subjects.apply(dice), Path.of("target", name + ".sql"));
        for (long seed : run.getValue()) {
          history.advanceTo(Math.floorMod(seed, SEEDS_PER_DATABASE) / SEEDS_PER_CHANGE);
          ask(trial, oracle, seed, history.subject.queries().apply(seed));
        }
      }
      trial.save();
    }
    trial.finish(70);
    assertThat(fromRollups)
        .as("of %d queries, from rollups", asked)
        .isGreaterThanOrEqualTo(asked / 2);
  }

  private void ask(Trial trial, Oracle oracle, long seed, Pair query) throws SQLException {
    String fromFacts = Plans.withoutRollups(query.sql());
    if (trial.compare(oracle, seed, query.reference(), List.of(query.sql(), fromFacts))) {
      asked++;
      fromRollups += Plans.reads(oracle.cuboid(), query.sql(), ROLLUP) ? 1 : 0;
      assertThat(Plans.reads(oracle.cuboid(), fromFacts, ROLLUP)).as(fromFacts).isFalse();
    }
  }

  /** One database's statements. A seed meets the same ones whichever seed the run began with. */
  private static final class History {
    private final Oracle oracle;
    private final Dice dice;
    private final Subject subject;
    private final Path script;
    private final TradeTables tables;
    private final List<String> statements = new ArrayList<>();
    private int changes;

    History(Oracle oracle, Dice dice, Subject subject, Path script)
        throws SQLException, IOException {
      this.oracle = oracle;
      this.dice = dice;
      this.subject = subject;
      this.script = script;
      tables = new TradeTables(dice);
      oracle.executeInDuckDb("SET threads = 1");
      inBoth(tables.create());
      for (String definition : subject.definitions()) {
        inCuboid(definition);
      }
      for (int index = 0; index < subject.rollups().size(); index++) {
        inCuboid(
            "CREATE ROLLUP %s%d ON %s GROUP BY %s"
                .formatted(ROLLUP, index, subject.name(), subject.rollups().get(index)));
      }
    }

    void advanceTo(int change) throws SQLException, IOException {
      for (; changes < change; changes++) {
        inBoth(tables.change());
        if (dice.percent(30)) {
          upkeep();
        }
      }
    }

    /** Statements that DuckDB lacks. */
    private void upkeep() throws SQLException, IOException {
      String day = TradeTables.literal(TradeTables.day(dice));
      switch (dice.below(4)) {
        case 0 -> inCuboid("OPTIMIZE TABLE orders");
        case 1 -> inCuboid("REFRESH ROLLUP " + ROLLUP + dice.below(subject.rollups().size()));
        case 2 -> inCuboid("REFRESH ROLLUP " + ROLLUP + "0 WHERE day >= " + day);
        default -> {
          inCuboid(
              "INSERT INTO orders REPLACE WHERE day >= %1$s SELECT * FROM orders WHERE day >= %1$s AND quantity < 9"
                  .formatted(day));
          oracle.executeInDuckDb(
              "DELETE FROM orders WHERE day >= " + day + " AND (quantity < 9) IS NOT TRUE");
          inBoth(List.of());
        }
      }
    }

    private void inBoth(List<String> shared) throws SQLException, IOException {
      for (String sql : shared) {
        inCuboid(sql);
        oracle.executeInDuckDb(sql);
      }
      for (String sql : subject.copies()) {
        oracle.executeInDuckDb(sql);
      }
    }

    private void inCuboid(String sql) throws SQLException, IOException {
      statements.add(sql + ";");
      Files.write(script, statements);
      oracle.executeInCuboid(sql);
    }
  }
}
