package io.cuboid.tck.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cuboid.tck.jdbc.Served;
import io.cuboid.tck.manual.ManualPage.Example;
import io.cuboid.tck.server.page.ApiClient;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The examples that a reader can run with the jar alone give the output that the manual shows. */
class WorkedExamplesTest {
  private static final ManualPage TUTORIAL = ManualPage.named("tutorial.md");

  /** {@code ManualTest} runs these against real servers. */
  private static final Set<String> NEEDING_A_SOURCE =
      Set.of(
          "elasticsearch.md",
          "engines.md",
          "federation.md",
          "flink.md",
          "kylin.md",
          "mysql.md",
          "other-databases.md",
          "postgresql.md",
          "wide-tables.md");

  @TempDir Path folder;

  static Stream<ManualPage> openings() throws IOException {
    return ManualPage.all().stream()
        .filter(page -> !NEEDING_A_SOURCE.contains(page.name()))
        .map(ManualPage::opening)
        .filter(opening -> !opening.examples().isEmpty());
  }

  @ParameterizedTest
  @MethodSource("openings")
  void anOpeningRunsByItself(ManualPage opening) throws Exception {
    if (opening.text().contains("tutorial.md)'s")) {
      TUTORIAL.saveFiles(folder);
    }
    check(opening);
  }

  @Test
  void theTutorialRunsAndEndsByReadingItsRollup() throws Exception {
    check(TUTORIAL);
    List<Example> examples = TUTORIAL.examples();
    String last = examples.get(examples.size() - 1).code();
    try (Connection connection = DriverManager.getConnection("jdbc:cuboid:" + folder)) {
      String explain = "EXPLAIN " + last.substring(last.indexOf("SELECT"));
      assertThat(ExampleRunner.execute(connection, explain)).contains("Scan main.trade_daily");
    }
  }

  @Test
  void theExamplesOfMetricsRun() throws Exception {
    check(ManualPage.named("cubes.md").from("## Metrics"));
  }

  @Test
  void theApiGivesTheReplyShown() throws Exception {
    Matcher shown =
        Pattern.compile("(?s)curl --json '(.*?)'.*?/api/(\\w+).*?```json(.*?)```")
            .matcher(ManualPage.named("api.md").text());
    assertThat(shown.find()).isTrue();
    TUTORIAL.saveFiles(folder);
    try (Served server = Served.of(folder)) {
      ApiClient client = new ApiClient(server.url().replace("jdbc:cuboid:", "http:"));
      assertThat(withoutSqlAndTime(client.send(shown.group(2), shown.group(1)).body()))
          .isEqualTo(withoutSqlAndTime(shown.group(3)));
    }
  }

  private static ObjectNode withoutSqlAndTime(String reply) throws IOException {
    return new ObjectMapper().readValue(reply, ObjectNode.class).remove(List.of("sql", "millis"));
  }

  private void check(ManualPage page) throws Exception {
    assertThat(page.examples()).anyMatch(example -> !example.output().isEmpty());
    page.saveFiles(folder);
    try (Connection connection = DriverManager.getConnection("jdbc:cuboid:" + folder)) {
      ExampleRunner runner = new ExampleRunner(folder, connection, ExampleRunner::execute);
      for (Example example : page.examples()) {
        assertThat(runner.run(example)).as(example.code()).isEqualTo(example.output());
      }
    }
  }
}
