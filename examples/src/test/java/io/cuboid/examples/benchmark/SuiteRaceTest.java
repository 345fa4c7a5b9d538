package io.cuboid.examples.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.examples.benchmark.suite.H2oGroupBy;
import io.cuboid.examples.benchmark.suite.PageViews;
import io.cuboid.examples.benchmark.suite.StarSchema;
import io.cuboid.examples.benchmark.suite.Suite;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SuiteRaceTest {
  @TempDir Path folder;

  static List<Suite> suites() {
    return List.of(new PageViews(), new H2oGroupBy(), new StarSchema());
  }

  private SuiteData loaded(Suite suite, double scale) throws Exception {
    SuiteData data = new SuiteData(suite, scale, folder);
    data.loadDuckDb();
    data.loadCuboid();
    return data;
  }

  @ParameterizedTest
  @MethodSource("suites")
  void bothEnginesGiveTheSameAnswers(Suite suite) throws Exception {
    Data stored = loaded(suite, 0.002).stored();
    try (Connection cuboid = stored.cuboid(2);
        Connection duckDb = stored.duckDb(2)) {
      assertThat(suite.queries(duckDb)).hasSizeGreaterThanOrEqualTo(10);
      for (Suite.Query query : suite.queries(duckDb)) {
        assertThat(Answer.of(cuboid, query.sql()).difference(Answer.of(duckDb, query.sql())))
            .as(query.name())
            .isEmpty();
      }
    }
  }

  @Test
  void aDifferentAnswerFailsTheSuiteOnceTheOtherQueriesAreScored() throws Exception {
    SuiteData data = loaded(new H2oGroupBy(), 0.0001);
    try (Connection cuboid = data.stored().cuboid(2)) {
      Race.execute(cuboid, "update x set v2 = v2 + 1");
    }
    SuiteRace race = new SuiteRace("H2O", data, 1, 1, Score.Target.NONE);
    Scoreboard scoreboard = data.stored().scoreboard();
    assertThatThrownBy(() -> race.run(Pattern.compile("Q[14] "), scoreboard))
        .hasMessage("H2O failed in [Q4 means by an integer]");
    assertThat(scoreboard.file()).content().contains("geometric mean of 1 ", "queries that failed");
  }
}
