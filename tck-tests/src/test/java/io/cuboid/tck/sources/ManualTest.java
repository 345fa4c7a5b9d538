package io.cuboid.tck.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.cuboid.database.session.SqlScript;
import io.cuboid.tck.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the SQL and the JDBC code in the README and the manual, each page on a fresh database. A
 * source is created as the page says, which reaches no server, and is then replaced by a test
 * server.
 */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final List<String> NEEDING_HEAVY_SERVERS = List.of("engines.md", "flink.md");
  private static final Pattern SOURCE = Pattern.compile("CREATE SOURCE (\\w+)");
  private static final LocalDate DAY = LocalDate.of(2026, 3, 1);

  private static final String SHOP =
      """
      DROP DATABASE IF EXISTS handbook; CREATE DATABASE handbook CHARACTER SET utf8mb4; USE handbook;
      CREATE USER IF NOT EXISTS writer@'127.0.0.1' IDENTIFIED BY 'writer-secret';
      GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO writer@'127.0.0.1';
      GRANT ALL ON handbook.* TO writer@'127.0.0.1';
      CREATE TABLE orders (id INT PRIMARY KEY, placed_on DATE, amount DECIMAL(8,2), status VARCHAR(9), city VARCHAR(9), channel VARCHAR(9), sku VARCHAR(9), store_id INT, shop_id INT, buyer_id INT, customer_id INT);
      INSERT INTO orders VALUES (1, '2026-03-01', 10, 'paid', 'Oslo', 'web', 'a', 1, 1, 1, 1);
      CREATE TABLE shipments (order_id INT PRIMARY KEY, status VARCHAR(9));
      CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(9));
      CREATE TABLE customer AS SELECT 1 customer_id, 1 employee_id, 'SA_REP' job_id, 10 department_id, '1' flag1, 2.5 balance, DATE '2026-03-01' begin_date
      """;

  private static final Map<String, String> FILES =
      Map.of(
          "sales.csv", "id,day,zip,region,amount\n1,13/03/2026,0150,East,10\n",
          "2026-03.csv", "day;zip\n13/03/2026;0150\n",
          "orders.csv", "city,day,amount\nOslo,2026-03-01,10\n",
          "stores.csv", "id,region,city\n1,East,Oslo\n",
          "employees.csv", "employee_id,region\n1,East\n",
          "products.csv", "sku,category\na,tea\n",
          "refunds.csv", "id\n1\n",
          "allowed.csv", "city,who\nOslo,east_1\n");

  /**
   * For a page that takes them for granted: what it names, and the page whose first sample makes
   * that.
   */
  private static final Map<String, String> INTRODUCED_IN =
      Map.of("trade", "cubes.md", "order_wide", "wide-tables.md");

  private static final Map<String, String> STAND_INS = new HashMap<>();
  private static FakeKylin kylin;

  @TempDir Path folder;

  /** Stands in for the root of the absolute paths that samples write to. */
  @TempDir Path outside;

  @BeforeAll
  static void fillServers() throws Exception {
    MariaDb.execute(SHOP.strip().split(";\\s*", -1));
    kylin = new FakeKylin(5);
    kylin.execute(
        "CREATE TABLE ORDERS (REGION VARCHAR, SOLD DATE, BUYER INT, AMOUNT DECIMAL(19,4))");
    for (String index : List.of("visits", "visits-2026-03")) {
      Elasticsearch.index(
          index,
          "{'properties': {'region': {'type': 'keyword'}, 'city': {'type': 'keyword'}, 'sku': {'type': 'keyword'}, 'seen_at': {'type': 'date'}, 'user': {'properties': {'id': {'type': 'long'}}}}}",
          "{'region': 'East', 'city': 'Oslo', 'sku': 'a', 'seen_at': '2026-03-01T10:00:00Z', 'user': {'id': 1}}");
    }
    STAND_INS.put(
        "shop",
        MariaDb.source(MariaDb.port(), "")
            .replace("cuboid_tck", "handbook")
            .replace("reader", "writer"));
    STAND_INS.put("logs", Elasticsearch.source(Elasticsearch.port(), ""));
    STAND_INS.put("cubes", FakeKylin.source(kylin.port(), ""));
  }

  @AfterAll
  static void stop() throws SQLException {
    kylin.close();
  }

  static Stream<Path> pages() throws IOException {
    try (Stream<Path> manual = Files.list(ROOT.resolve("docs"))) {
      // The tutorial has a test of its own, which also checks its answers.
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), manual.sorted())
          .filter(
              page ->
                  page.toString().endsWith(".md")
                      && !page.endsWith("tutorial.md")
                      && NEEDING_HEAVY_SERVERS.stream().noneMatch(page::endsWith))
          .filter(page -> !samples(page, "sql").isEmpty() || !programs(page).isEmpty())
          .toList()
          .stream();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsSamplesRun(Path page) throws Exception {
    try (Database database = open(page)) {
      for (String program : programs(page)) {
        runJava(program);
      }
      for (String sample : samples(page, "sql")) {
        String[] parts = sample.split("(?m)^-- as ", -1);
        run(database, parts[0]);
        for (String part : List.of(parts).subList(1, parts.length)) {
          String[] userAndSql = part.split("\n", 2);
          try (Database theirs =
              new Database(
                  DriverManager.getConnection("jdbc:cuboid:" + folder, userAndSql[0], "..."))) {
            run(theirs, userAndSql[1]);
          }
        }
      }
    }
  }

  @Test
  @Tag("full")
  void theSamplesForEnginesRun() throws Exception {
    Path page = ROOT.resolve("docs/engines.md");
    try (AutoCloseable unused = MariaDb.withoutRowLimit();
        Database database = open(page)) {
      STAND_INS.put(
          "big",
          Trino.SERVER.source(
              Trino.SERVER.port(), ", catalogs 'shop=mysql.handbook, logs=elasticsearch.default'"));
      MariaDb.execute("GRANT SELECT ON handbook.* TO reader@'127.0.0.1'");
      samples(page, "sql").forEach(sample -> run(database, sample));
    }
  }

  @Test
  @Tag("full")
  void theSamplesForFlinkRun() throws Exception {
    Path page = ROOT.resolve("docs/flink.md");
    try (AutoCloseable unused = MariaDb.withUsualSettings();
        Database database = open(page)) {
      database.execute("STOP WIDE TABLE order_wide");
      for (SqlScript.Statement statement : SqlScript.split(samples(page, "sql").get(0))) {
        run(database, statement.sql().replaceAll("http://[^']+", Flink.gateway()));
        Database.eventually(
            () -> database.lines("SELECT state FROM system.wide_tables").contains("running"));
      }
      database.execute("DROP WIDE TABLE order_wide");
    }
  }

  private Database open(Path page) throws IOException, SQLException {
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    Files.createDirectory(folder.resolve("out"));
    Database database = new Database(DriverManager.getConnection("jdbc:cuboid:" + folder));
    for (String source : List.of("shop", "logs")) {
      database.execute("CREATE SOURCE " + source + " " + STAND_INS.get(source));
    }
    database.execute("CREATE TABLE customer AS SELECT * FROM shop.customer");
    String own = String.join("", samples(page, "sql"));
    INTRODUCED_IN.forEach(
        (name, other) -> {
          if (own.contains(name) && !page.endsWith(other)) {
            run(database, samples(ROOT.resolve("docs").resolve(other), "sql").get(0));
          }
        });
    return database;
  }

  private void run(Database database, String sample) {
    for (SqlScript.Statement each : SqlScript.split(sample)) {
      String sql =
          each.sql()
              .replaceFirst("CREATE (SOURCE|TABLE|CUBE) (?!IF)", "CREATE OR REPLACE $1 ")
              .replace(" TO '/", " TO '" + outside + "/");
      assertThatCode(() -> execute(database, sql)).as(sql).doesNotThrowAnyException();
      Matcher source = SOURCE.matcher(each.sql());
      if (source.find()) {
        String name = source.group(1);
        String standIn =
            STAND_INS.containsKey(name)
                ? "CREATE OR REPLACE SOURCE " + name + " " + STAND_INS.get(name)
                : "DROP SOURCE " + name;
        assertThatCode(() -> database.execute(standIn)).doesNotThrowAnyException();
      }
    }
  }

  private static void execute(Database database, String sql) throws SQLException {
    try (PreparedStatement statement = database.connection.prepareStatement(sql)) {
      ParameterMetaData parameters = statement.getParameterMetaData();
      for (int at = 1; at <= parameters.getParameterCount(); at++) {
        statement.setObject(at, parameters.getParameterType(at) == java.sql.Types.DATE ? DAY : "1");
      }
      if (statement.execute()) {
        Rows.of(statement.getResultSet());
      }
    }
  }

  /** As the body of a program, which has a {@code connection} if the sample opens none. */
  private void runJava(String sample) throws IOException, InterruptedException {
    String opening =
        sample.contains("DriverManager")
            ? ""
            : "Connection connection = DriverManager.getConnection(\"jdbc:cuboid:/data/shop\");";
    String body = (opening + sample).replace("/data/shop", folder.toString());
    Path program =
        Files.writeString(
            folder.resolve("Sample.java"),
            "import java.sql.*; import java.time.*; class Sample { public static void main(String[] a) throws Exception {"
                + body
                + "} }");
    Process java =
        Installation.java("-cp", System.getProperty("java.class.path"), program.toString())
            .redirectErrorStream(true)
            .start();
    String printed = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertThat(java.waitFor()).as(printed).isZero();
  }

  private static List<String> programs(Path page) {
    return samples(page, "java").stream().filter(sample -> sample.startsWith("\ntry (")).toList();
  }

  private static List<String> samples(Path page, String language) {
    try {
      return Pattern.compile("(?ms)^```" + language + "$(.*?)^```")
          .matcher(Files.readString(page))
          .results()
          .map(block -> block.group(1))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
