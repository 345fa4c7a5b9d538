package io.cuboid.tck.sources;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.cuboid.tck.Rows;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plans and answers that every source must give. Each adapter's test inherits it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
abstract class SourceContract {
  static final int KEYS = 12_345;

  /** Tags the tests that no aggregate can stand in for. */
  static final String PLAIN_ROWS = "plain-rows";

  /** The stored copy takes filters too, and says so under its own scan. */
  private static final Pattern PUSHED_TO_THE_SOURCE =
      Pattern.compile("(?i)Scan s\\.hostile.*\\s+pushed: ");

  /** Has the source {@code s}, and in {@code copy} the rows that {@code s.hostile} was given. */
  Database database;

  /** The most that a source is trusted to filter and group. */
  enum Reach {
    NOTHING,
    EXACT_NUMBERS,
    EVERY_TYPE
  }

  /** What follows the name in {@code CREATE SOURCE}. */
  abstract String source() throws Exception;

  /** Text that only a request to group has. */
  abstract String groupingRequest();

  List<Hostile> columns() {
    return Hostile.COLUMNS;
  }

  Reach reach() {
    return Reach.EVERY_TYPE;
  }

  /** A query for plain rows, as the source can answer it. */
  String rowsQuery(String query) {
    return query;
  }

  /** The ways to run a query that must all give its answer. */
  List<String> paths(String sql) {
    return List.of(sql, Database.withoutPushdown(sql));
  }

  int randomQueries() {
    return 150;
  }

  /** Makes {@code hostile} of the rows, and {@code many} with {@link #KEYS} rows ('key-n', n). */
  abstract void load(List<List<String>> rows) throws Exception;

  @BeforeAll
  void createTables() throws Exception {
    List<Hostile> columns = columns();
    List<List<String>> rows = Hostile.rows(columns);
    load(rows);
    database =
        new Database(
            "CREATE SOURCE s " + source(),
            "CREATE TABLE copy (" + Hostile.definitions(columns) + ")",
            rows.stream().map(this::values).collect(joining(", ", "INSERT INTO copy VALUES ", "")));
  }

  String values(List<String> row) {
    return IntStream.range(1, row.size())
        .mapToObj(at -> columns().get(at - 1).literal(row.get(at)))
        .collect(joining(", ", "(" + row.get(0) + ", ", ")"));
  }

  @AfterAll
  void closeDatabase() throws SQLException {
    if (database != null) {
      database.close();
    }
  }

  @Test
  void readsEveryValueAsItWasWritten() throws SQLException {
    assertAgrees(
        rowsQuery(
            columns().stream()
                .map(Hostile::name)
                .collect(joining(", ", "SELECT id, ", " FROM $T"))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM $T WHERE city = 'Oslo'",
        "SELECT id FROM $T WHERE city <> 'Oslo' AND code IN ('a', '€', '😀')",
        "SELECT id FROM $T WHERE city > 'ｚ' OR NOT (n BETWEEN -7 AND 2.5)",
        "SELECT id FROM $T WHERE city LIKE 'Os%' AND big <> 9007199254740993",
        "SELECT id FROM $T WHERE seen < TIMESTAMP '1970-01-01 00:00:00' AND flag",
        "SELECT id FROM $T WHERE year(seen) = 2024 AND ratio IS NOT NULL",
      })
  void takesFilters(String query) throws SQLException {
    assertTakes(rowsQuery(query), "pushed: Filter");
    assertThat(assertAgrees(rowsQuery(query)).values()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH w AS (SELECT tiny, count(*) c FROM $T GROUP BY tiny) SELECT c FROM w WHERE tiny > 0 UNION ALL SELECT max(c) FROM w",
        "WITH w AS (SELECT tiny, count(*) c FROM $T GROUP BY tiny) SELECT a.c, b.c FROM w a JOIN w b ON a.tiny = b.c",
        "WITH w AS (SELECT max(id) top FROM $T WHERE n > 0) SELECT a.top - b.top FROM w a, w b",
      })
  void answersAQueryThatIsMentionedTwice(String query) throws SQLException {
    assertAgrees(query);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT city, count(*), sum(n), avg(n), min(ratio), max(seen) FROM $T GROUP BY city",
        "SELECT code, flag, count(tiny), sum(big), min(big) FROM $T WHERE n > 0 GROUP BY code, flag",
        "SELECT code, count(DISTINCT city), max(city), sum(tiny) FROM $T GROUP BY code",
        "SELECT year(seen) * 100 + month(seen), count(*) FROM $T GROUP BY 1",
        "SELECT day(seen), count(DISTINCT city), sum(ratio) FROM $T GROUP BY 1",
        "SELECT ratio, count(*) FROM $T GROUP BY ratio",
        "SELECT DISTINCT city FROM $T",
      })
  void takesGroups(String query) throws SQLException {
    assertTakes(query, "pushed: Aggregate", groupingRequest());
    assertThat(plan(Database.withoutPushdown(query))).doesNotContain(groupingRequest());
    assertAgrees(query);
  }

  @Test
  void aggregatesNoRowsToOneRowOnlyWithoutKeys() throws SQLException {
    expectTaken(
        "SELECT count(*), count(DISTINCT city), sum(n), avg(n), min(seen) FROM s.hostile WHERE id < 0",
        "0 | 0 | NULL | NULL | NULL");
    expectTaken("SELECT city, count(*) FROM s.hostile WHERE id < 0 GROUP BY city");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM $T WHERE upper(city) = 'OSLO' AND n > 0",
        "SELECT id FROM $T WHERE n % 2 = 1",
        "SELECT code, median(n) FROM $T GROUP BY code",
      })
  @Tag(PLAIN_ROWS)
  void saysWhyItKeepsTheRest(String query) throws SQLException {
    assertThat(plan(query)).containsPattern("kept in Cuboid: .*, because \\S+");
    assertAgrees(query);
  }

  @Test
  void asksOnlyForTheColumnsNeeded() throws SQLException {
    assertThat(plan(rowsQuery("SELECT city FROM $T WHERE tiny = 1")))
        .containsIgnoringCase("city")
        .doesNotContainIgnoringCase("ratio", "seen", "-secret");
  }

  @Test
  @Tag(PLAIN_ROWS)
  void takesALimit() throws SQLException {
    String query =
        "SELECT k FROM s.many"
            + (reach() == Reach.NOTHING ? "" : " WHERE n > 100")
            + " LIMIT 7 OFFSET 2";
    assertThat(database.plan(query))
        .contains(reach() != Reach.NOTHING ? "pushed: Limit 9" : "the limit, because");
    assertThat(database.lines(query)).hasSize(7);
  }

  @Test
  void losesNoneOfManyKeys() throws SQLException {
    String[] rows =
        IntStream.rangeClosed(1, KEYS)
            .mapToObj(n -> "key-" + n + " | " + n)
            .sorted()
            .toArray(String[]::new);
    for (String query :
        List.of("SELECT k, sum(n) FROM s.many GROUP BY k", rowsQuery("SELECT k, n FROM s.many"))) {
      assertThat(database.lines(query).stream().sorted().toArray()).isEqualTo(rows);
    }
    expectTaken(
        "SELECT count(DISTINCT k), count(*), sum(n) FROM s.many", "12345 | 12345 | 76205685");
  }

  @Test
  void takesLongListsOfKeys() throws SQLException {
    String keys =
        IntStream.rangeClosed(1, 3000)
            .mapToObj(n -> n % 2 == 0 ? "'key-" + n + "'" : "'KEY-" + n + "'")
            .collect(joining(","));
    expectTaken("SELECT count(*) FROM s.many WHERE k IN (" + keys + ")", "1500");
    expectTaken("SELECT count(*) FROM s.many WHERE k NOT IN (" + keys + ")", "10845");
  }

  @Test
  @Tag(PLAIN_ROWS)
  void takesTheKeysOfASmallTableThatItIsJoinedTo() throws SQLException {
    for (Hostile column : columns()) {
      database.execute(
          "CREATE OR REPLACE TABLE few AS SELECT "
              + column.name()
              + " AS wanted FROM copy WHERE id <= 4");
      String join = "SELECT id FROM $T JOIN few ON wanted = " + column.name();
      assertThat(assertAgrees(join).values()).isNotEmpty();
      if (column.name().equals("n")) {
        String plan = plan("ANALYZE " + join);
        assertThat(plan.contains("narrowed to")).as(plan).isEqualTo(reach() != Reach.NOTHING);
      }
    }
  }

  @Test
  void groupsBelowAJoinAcrossSources() throws SQLException {
    String query =
        "SELECT c.code, sum(t.n), count(*) FROM $T t JOIN copy c ON c.id = t.tiny GROUP BY c.code";
    assertThat(plan(query).contains(groupingRequest())).isEqualTo(reach() != Reach.NOTHING);
    assertThat(assertAgrees(query).values()).isNotEmpty();
  }

  @Test
  void listsItsTablesAndTheirColumns() throws SQLException {
    assertThat(
            database.lines(
                "SELECT lower(column_name) FROM information_schema.columns"
                    + " WHERE table_schema = 's' AND lower(table_name) = 'many'"))
        .containsExactly("k", "n");
    assertThat(database.lines("SHOW CREATE SOURCE s"))
        .singleElement()
        .asString()
        .doesNotContain("-secret");
  }

  @Test
  void sendsParametersAsValues() throws SQLException {
    try (PreparedStatement source =
            database.connection.prepareStatement(
                rowsQuery("SELECT id FROM s.hostile WHERE city = ?"));
        PreparedStatement copy =
            database.connection.prepareStatement("SELECT id FROM copy WHERE city = ?")) {
      for (String text :
          List.of("it's", "a\\b", "{fn ?}", "\"q\"", "\\' OR 1=1 -- ", "Oslo\0", "")) {
        source.setString(1, text);
        copy.setString(1, text);
        assertThat(
                Rows.of(source.executeQuery()).differenceFrom(Rows.of(copy.executeQuery()), false))
            .as(text)
            .isEmpty();
      }
    }
  }

  @Test
  @Tag(PLAIN_ROWS)
  void agreesOnRandomQueries() throws SQLException {
    List<String> queries = RandomQueries.of(columns(), randomQueries());
    assertAll(queries.stream().map(query -> () -> assertAgrees(query)));
    int total = queries.size();
    int pushed = 0;
    for (String query : queries) {
      pushed += PUSHED_TO_THE_SOURCE.matcher(plan(query)).find() ? 1 : 0;
    }
    if (reach() == Reach.NOTHING) {
      assertThat(pushed).isZero();
    } else {
      assertThat(pushed).isGreaterThan(reach() == Reach.EXACT_NUMBERS ? total / 10 : total / 2);
    }
  }

  void assertTakes(String query, String... shown) throws SQLException {
    if (reach() != Reach.EVERY_TYPE) {
      assertThat(plan(query)).containsPattern("kept in Cuboid: .*, because \\S+");
    } else {
      assertThat(plan(query)).contains(shown).doesNotContain("kept in Cuboid");
    }
  }

  private void expectTaken(String sql, String... rows) throws SQLException {
    assertTakes(sql, "pushed: ");
    for (String path : paths(sql)) {
      assertThat(database.lines(path)).as(path).containsExactlyInAnyOrder(rows);
    }
  }

  String plan(String query) throws SQLException {
    return database.plan(query.replace("$T", "s.hostile"));
  }

  /** Holds the answer, with and without pushdown, to that of the stored copy. */
  Rows assertAgrees(String query) throws SQLException {
    Rows expected = Rows.of(database.connection, query.replace("$T", "copy"));
    for (String sql : paths(query.replace("$T", "s.hostile"))) {
      Optional<String> difference =
          Rows.of(database.connection, sql).differenceFrom(expected, false);
      if (difference.isPresent()) {
        throw new AssertionError(sql + "\n" + difference.get() + "\n" + database.plan(sql));
      }
    }
    return expected;
  }
}
