package io.cuboid.tck.random;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.cuboid.tck.Oracle;
import io.cuboid.tck.script.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Joins, subqueries, set operations, windows and grouping sets give DuckDB's answers. */
class GeneratedQueriesTest {
  /** Each run of so many seeds has its own data, and the next mode. */
  private static final int SEEDS_PER_DATABASE = 200;

  private static final List<Mode> MODES = List.of(Mode.values());

  @TempDir Path databases;

  @Test
  void agreeWithDuckDb() throws IOException, SQLException {
    compare(new Trial("generated-queries"), Queries::generate);
  }

  @Test
  void withQueriesThatAreMentionedSeveralTimesAgreeWithDuckDb() throws IOException, SQLException {
    compare(new Trial("generated-with-queries"), Queries::generateWithRepeatedMentions);
  }

  private void compare(Trial trial, LongFunction<String> queries) throws IOException, SQLException {
    Map<Long, List<Long>> runs =
        Trial.seeds(SEEDS_PER_DATABASE * MODES.size())
            .boxed()
            .collect(groupingBy(seed -> seed / SEEDS_PER_DATABASE, TreeMap::new, toList()));
    for (Map.Entry<Long, List<Long>> run : runs.entrySet()) {
      Mode mode = MODES.get(Math.floorMod(run.getKey(), MODES.size()));
      try (Oracle oracle = new Oracle(mode.open(Files.createTempDirectory(databases, "db")))) {
        oracle.executeInDuckDb("SET threads = 1");
        List<String> setUp = TinyTables.statements(run.getKey());
        Files.writeString(
            Path.of("target/generated-tables.sql"), String.join(";\n", setUp) + ";\n");
        for (String statement : setUp) {
          oracle.execute(statement);
        }
        run.getValue().forEach(seed -> trial.compare(oracle, seed, List.of(queries.apply(seed))));
      }
      trial.save();
    }
    trial.finish(40);
  }
}
