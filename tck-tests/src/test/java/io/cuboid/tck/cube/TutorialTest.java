package io.cuboid.tck.cube;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.session.SqlScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tutorial's files and SQL, as written, give the tables that it shows. */
class TutorialTest {
  private static final Pattern FILE = Pattern.compile("(?s)`(\\w+\\.csv)`:\\s+```csv\n(.*?)```");
  private static final Pattern SQL_AND_TABLE =
      Pattern.compile("```sql\n((?s:.*?))```\n+((?:\\|.*\n)*)");

  @Test
  void runsAsWritten(@TempDir Path folder) throws IOException, SQLException {
    String page = Files.readString(Path.of("../docs/tutorial.md")).replace("\r", "");
    for (MatchResult file : FILE.matcher(page).results().toList()) {
      Files.writeString(folder.resolve(file.group(1)), file.group(2));
    }
    try (Connection connection = DriverManager.getConnection("jdbc:cuboid:" + folder)) {
      assertThat(Plans.reads(connection, run(page, connection), "trade_daily")).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({"cubes.md, ## Metrics", "time.md, # Time"})
  void soDoTheWorkedExamples(String name, String heading) throws IOException, SQLException {
    String page = Files.readString(Path.of("../docs", name)).replace("\r", "");
    try (Connection connection = DriverManager.getConnection("jdbc:cuboid:")) {
      assertThat(run(page.substring(page.indexOf(heading)), connection)).contains("MEASURE");
    }
  }

  /** Returns the last statement. */
  private static String run(String page, Connection connection) throws SQLException {
    String last = "";
    try (Statement statement = connection.createStatement()) {
      for (MatchResult step : SQL_AND_TABLE.matcher(page).results().toList()) {
        String shown = "";
        for (SqlScript.Statement each : SqlScript.split(step.group(1))) {
          last = each.sql();
          shown = statement.execute(last) ? table(statement.getResultSet()) : "";
        }
        assertThat(shown).as(last).isEqualTo(step.group(2));
      }
    }
    return last;
  }

  private static String table(ResultSet result) throws SQLException {
    List<String> names = new ArrayList<>();
    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
      names.add(result.getMetaData().getColumnLabel(column));
    }
    StringBuilder table = new StringBuilder(line(names));
    table.append(line(Collections.nCopies(names.size(), "---")));
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (String name : names) {
        values.add(Objects.requireNonNullElse(result.getString(name), "NULL"));
      }
      table.append(line(values));
    }
    return table.toString();
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
