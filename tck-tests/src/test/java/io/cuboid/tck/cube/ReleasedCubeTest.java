package io.cuboid.tck.cube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A cube and its rollup as format 1 stored them, with a measure that counts an order's freight for
 * each of its lines and a fiscal year that is not declared.
 */
class ReleasedCubeTest {
  private static final String GROSS = "SELECT MEASURE(gross) FROM trade";
  private static final String LAST_YEAR =
      "SELECT fy, MEASURE(ly) FROM trade GROUP BY fy ORDER BY fy";

  @Test
  void failsOnlyWhereItWasWrongAndSaysHowToMendThat(@TempDir Path folder)
      throws IOException, SQLException {
    Path store = Files.createDirectory(folder.resolve(".cuboid"));
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/format/v1-cube"))) {
      for (Path file : files.toList()) {
        Files.copy(file, store.resolve(file.getFileName()));
      }
    }
    try (Connection connection = DriverManager.getConnection("jdbc:cuboid:" + folder);
        Statement statement = connection.createStatement()) {
      String revenue = "SELECT MEASURE(revenue), MEASURE(ly) FROM trade WHERE YEAR(day) = 2026";
      assertThat(Sql.rows(connection, revenue)).containsExactly("22 | 130");
      assertThat(Plans.reads(connection, revenue, "daily")).isTrue();

      statement.execute(mendingOf(connection, GROSS));
      assertThat(Sql.rows(connection, GROSS)).containsExactly("167");
      statement.execute(mendingOf(connection, LAST_YEAR));
      assertThat(Sql.rows(connection, LAST_YEAR)).containsExactly("2025 | null", "2026 | 130");
      assertThat(Plans.reads(connection, LAST_YEAR, "daily")).isTrue();
    }
  }

  private static String mendingOf(Connection connection, String sql) {
    SQLException refusal = assertThrows(SQLException.class, () -> Sql.rows(connection, sql));
    assertThat(refusal.getSQLState()).isEqualTo("42809");
    return refusal.getMessage().substring(refusal.getMessage().indexOf("CREATE OR REPLACE CUBE"));
  }
}
