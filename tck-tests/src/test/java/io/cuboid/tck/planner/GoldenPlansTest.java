package io.cuboid.tck.planner;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.Tpch;
import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * EXPLAIN gives the plans that are written down in {@code src/test/resources/plans}. There a record
 * is a query on one line and then its plan. {@code -DrewritePlans=true} writes today's plans
 * instead.
 */
class GoldenPlansTest {
  private static final Path PLANS = Path.of("src/test/resources/plans");
  private static final double TPCH_SCALE = 0.005;

  /** Lines that every scan of a stored table has. */
  private static final Pattern ABOUT_STORAGE =
      Pattern.compile("(memory-mapped|is stored in Cuboid)$");

  @TempDir static Path shop;

  @BeforeAll
  static void createShop() throws IOException, SQLException {
    Files.writeString(shop.resolve("visits.csv"), "shop,page\n1,about\n2,basket\n");
    Sql.inProcess(shop, Files.readString(PLANS.resolve("schema.sql")).split(";\n"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "expressions,admin",
    "joins,admin",
    "subqueries,admin",
    "grouping,admin",
    "with,admin",
    "cubes,admin",
    "policies,reader"
  })
  void shop(String name, String user) throws IOException, SQLException {
    List<String> records = new ArrayList<>();
    try (Connection connection =
        DriverManager.getConnection("jdbc:cuboid:" + shop, user, user + " word")) {
      for (String record : read(name)) {
        String query = record.lines().findFirst().orElseThrow();
        records.add(query.startsWith("#") ? record : query + "\n" + explain(connection, query));
      }
    }
    check(name, records);
  }

  @Test
  void tpch(@TempDir Path folder) throws IOException, SQLException {
    List<String> records = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:cuboid:" + folder);
        Statement statement = connection.createStatement()) {
      for (Tpch.TableFile table : Tpch.generate(TPCH_SCALE, folder)) {
        statement.execute(table.create());
        statement.execute(table.insert());
      }
      for (int number = 1; number <= Tpch.QUERIES; number++) {
        List<String> statements = Tpch.statements(number);
        for (String view : statements.subList(0, statements.size() - 1)) {
          statement.execute(view);
        }
        records.add(
            "Q" + number + "\n" + explain(connection, statements.get(statements.size() - 1)));
      }
    }
    check("tpch", records);
  }

  private static String explain(Connection connection, String query) {
    try {
      return Sql.rows(connection, "EXPLAIN " + query).stream()
          .filter(ABOUT_STORAGE.asPredicate().negate())
          .map(line -> "  " + line.replace(shop.toString(), "<folder>"))
          .collect(joining("\n"));
    } catch (SQLException e) {
      throw new AssertionError(query, e);
    }
  }

  private static List<String> read(String name) throws IOException {
    return List.of(Files.readString(PLANS.resolve(name + ".plans")).strip().split("\n\n"));
  }

  private static void check(String name, List<String> records) throws IOException {
    if (Boolean.getBoolean("rewritePlans")) {
      Files.writeString(PLANS.resolve(name + ".plans"), String.join("\n\n", records) + "\n");
    }
    List<String> expected = read(name);
    assertThat(records).hasSameSizeAs(expected);
    for (int at = 0; at < records.size(); at++) {
      assertThat(records.get(at))
          .as(
              "%s.plans; if the change is meant, run with -DrewritePlans=true and read the diff",
              name)
          .isEqualTo(expected.get(at));
    }
  }
}
