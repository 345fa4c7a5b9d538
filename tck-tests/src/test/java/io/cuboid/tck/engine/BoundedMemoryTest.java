package io.cuboid.tck.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.cuboid.tck.Rows;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Queries that outgrow {@code memory_limit}: their answers, their files, and stopping them. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BoundedMemoryTest {
  private static final File OPEN_FILES = new File("/proc/self/fd");

  private static final String DIGITS =
      IntStream.range(0, 160)
          .mapToObj(n -> "(" + n + ")")
          .collect(Collectors.joining(",", "(VALUES ", ")"));

  /** Makes a stored table of 25,600 rows, of which half share one key. */
  private static final String CREATE =
      "CREATE TABLE t AS SELECT a * 160 + b AS id, CASE WHEN b < 80 THEN -1 ELSE b * 160 + a END AS k,"
          + " 'text ' || (a * b) AS s FROM "
          + DIGITS
          + " x(a), "
          + DIGITS
          + " y(b)";

  private static final List<String> SPILLING =
      List.of(
          "SELECT id, s FROM t ORDER BY s DESC, id",
          "SELECT k, count(*), max(s), count(DISTINCT s), median(id) FROM t GROUP BY k ORDER BY k",
          "SELECT count(*), count(DISTINCT id) FROM t GROUP BY CUBE (k, s) ORDER BY 1, 2",
          "SELECT a.id, b.id, b.s FROM t a FULL JOIN t b ON a.id - 1 = b.k ORDER BY 1, 2",
          "SELECT id, sum(id) OVER (PARTITION BY k ORDER BY id ROWS 9000 PRECEDING),"
              + " median(id) OVER (PARTITION BY k ORDER BY s, id) FROM t ORDER BY id");

  /** Each would take far more than a second. */
  private static final List<String> ENDLESS =
      List.of(
          "SELECT a.id + b.id FROM t a, t b ORDER BY 1",
          "SELECT count(*) FROM t a, t b GROUP BY a.id, b.id",
          "SELECT median(a.id + b.id) FROM t a, t b",
          "SELECT count(*) FROM t a, t b, t c WHERE a.id + b.id + c.id < 0",
          "SELECT max(m) FROM (SELECT mode(s) OVER (ORDER BY id) AS m FROM t)");

  @TempDir Path root;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private Path temp;
  private Connection connection;

  @BeforeEach
  void open() throws SQLException, IOException {
    temp = root.toRealPath().resolve("spill");
    connection = connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute(CREATE);
    }
  }

  @AfterEach
  void noFileOutlivesItsQuery() throws SQLException {
    try {
      assertThat(openTemporaryFiles()).isZero();
      assertThat(temp.toFile().list()).isNullOrEmpty();
    } finally {
      threads.shutdown();
      connection.close();
    }
  }

  @Test
  void queriesThatSpillSideBySideGiveTheAnswersOfOnesThatDoNot() throws Exception {
    List<Future<Rows>> answers = new ArrayList<>();
    for (String sql : SPILLING) {
      answers.add(
          threads.submit(
              () -> {
                try (Connection own = connect()) {
                  return Rows.of(own, sql);
                }
              }));
    }
    try (Connection roomy = DriverManager.getConnection("jdbc:cuboid:");
        Statement statement = roomy.createStatement()) {
      statement.execute(CREATE);
      for (int i = 0; i < SPILLING.size(); i++) {
        Rows expected = Rows.of(roomy, SPILLING.get(i));
        assertThat(answers.get(i).get().differenceFrom(expected, true))
            .as(SPILLING.get(i))
            .isEmpty();
      }
    }
    assertThat(temp).as("made by the first spill").isDirectory();
  }

  @Test
  void closingAHalfReadResultRemovesItsFiles() throws SQLException {
    assumeTrue(OPEN_FILES.isDirectory());
    try (Statement statement = connection.createStatement()) {
      for (String sql : SPILLING) {
        try (ResultSet rows = statement.executeQuery(sql)) {
          assertThat(rows.next()).isTrue();
          assertThat(openTemporaryFiles()).as(sql).isPositive();
        }
        assertThat(openTemporaryFiles()).as(sql).isZero();
      }
    }
  }

  @Test
  void aTimeoutStopsEveryKindOfWork() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      for (String sql : ENDLESS) {
        assertFails(() -> statement.executeQuery(sql).next(), "57014");
      }
    }
  }

  @Test
  void cancelStopsAQueryThatIsSpilling() throws Exception {
    try (Statement statement = connection.createStatement()) {
      Future<?> query =
          threads.submit(
              () -> assertFails(() -> statement.executeQuery(ENDLESS.get(0)).next(), "57014"));
      while (!Files.exists(temp) && !query.isDone()) {
        Thread.sleep(1);
      }
      statement.cancel();
      query.get();
    }
  }

  /** In memory, each of these would take more than the 16 MB granted to what cannot spill. */
  @Test
  void oneGroupsValuesSpill() throws SQLException {
    String rows = " FROM (SELECT a.id * 20 + b.id AS n, a.k, a.s FROM t a, t b WHERE b.id < 20) u";
    List<String> queries =
        List.of(
            "SELECT median(n), quantile_cont(n, -0.3)" + rows,
            "SELECT least(k, 0), mode(s ORDER BY n), quantile_disc(s, 0.7)" + rows + " GROUP BY 1",
            "SELECT md5(string_agg(right(s, 2), 'é' ORDER BY n DESC)), first(s ORDER BY -n)" + rows,
            "SELECT DISTINCT median(n) OVER ()" + rows);
    try (Connection roomy = DriverManager.getConnection("jdbc:cuboid:");
        Statement statement = roomy.createStatement()) {
      statement.execute(CREATE);
      for (String sql : queries) {
        assertThat(Rows.of(connection, sql).differenceFrom(Rows.of(roomy, sql), false))
            .as(sql)
            .isEmpty();
      }
    }
  }

  @Test
  void aValueLargerThanMemoryFailsItsQueryAlone() throws SQLException {
    assertFails(() -> Rows.of(connection, "SELECT string_agg(repeat(s, 100)) FROM t"), "53200");
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT median(id) FROM t")) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.getDouble(1)).isEqualTo(12_799.5);
    }
  }

  private Connection connect() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("memory_limit", "128KB");
    properties.setProperty("temp_directory", temp.toString());
    return DriverManager.getConnection("jdbc:cuboid:" + root, properties);
  }

  /** Files in use have no name in their folder, so this asks Linux, and elsewhere finds none. */
  private long openTemporaryFiles() {
    File[] descriptors = OPEN_FILES.listFiles();
    return descriptors == null ? 0 : Arrays.stream(descriptors).filter(this::isTemporary).count();
  }

  private boolean isTemporary(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath()).startsWith(temp);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  private static void assertFails(ThrowingCallable query, String state) {
    assertThatThrownBy(query)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }
}
