package io.cuboid.tck.sources;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.session.SqlScript;
import io.cuboid.tck.manual.ExampleRunner;
import io.cuboid.tck.manual.ManualPage;
import io.cuboid.tck.manual.ManualPage.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
 * server. Where a page shows an output, it is compared.
 */
class ManualTest {
  private static final List<String> NEEDING_HEAVY_SERVERS =
      List.of("engines.md", "flink.md", "postgresql.md");
  private static final Pattern SOURCE = Pattern.compile("CREATE SOURCE (\\w+)");

  private static final String SHOP =
      """
      DROP DATABASE IF EXISTS handbook; CREATE DATABASE handbook CHARACTER SET utf8mb4; USE handbook;
      CREATE USER IF NOT EXISTS writer@'127.0.0.1' IDENTIFIED BY 'writer-secret';
      GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO writer@'127.0.0.1';
      GRANT ALL ON handbook.* TO writer@'127.0.0.1';
      CREATE TABLE orders (id INT PRIMARY KEY, placed_on DATE, amount DECIMAL(8,2), status VARCHAR(9), city VARCHAR(9), channel VARCHAR(9), sku VARCHAR(9), store_id INT, shop_id INT, buyer_id INT, customer_id INT);
      INSERT INTO orders VALUES (1, '2026-03-01', 10, 'paid', 'Oslo', 'web', 'a', 1, 1, 1, 1), (2, '2026-03-02', 25.5, 'paid', 'Oslo', 'web', 'a', 1, 1, 1, 1), (3, '2026-03-02', 8, 'paid', 'Rome', 'web', 'a', 2, 2, 2, 2);
      CREATE TABLE shipments (order_id INT PRIMARY KEY, status VARCHAR(9));
      INSERT INTO shipments VALUES (1, 'sent');
      CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(9));
      INSERT INTO customers VALUES (1, 'Ada');
      CREATE TABLE customer AS SELECT 1 customer_id, 1 employee_id, 'SA_REP' job_id, 10 department_id, '1' flag1, 2.5 balance, DATE '2026-03-01' begin_date
      """;

  private static final Map<String, String> FILES =
      Map.of(
          "sales.csv", "id,day,zip,region,amount\n1,13/03/2026,0150,East,10\n",
          "2026-03.csv", "day;zip\n13/03/2026;0150\n",
          "stores.csv", "id,region,city\n1,East,Oslo\n2,South,Rome\n",
          "employees.csv", "employee_id,region\n1,East\n",
          "products.csv", "sku,category\na,tea\n",
          "refunds.csv", "id\n1\n",
          "allowed.csv", "city,who\nOslo,east_1\n");

  /** For a page that takes them for granted: what it names, and the page that creates it. */
  private static final Map<String, String> INTRODUCED_IN =
      Map.of("trade", "cubes.md", "order_wide", "wide-tables.md");

  private static final Map<String, String> STAND_INS = new HashMap<>();
  private static FakeKylin kylin;

  @TempDir Path folder;

  /** Stands in for the root of the absolute paths that samples write to. */
  @TempDir Path outside;

  @BeforeAll
  static void fillServers(@TempDir Path files) throws Exception {
    MariaDb.execute(SHOP.strip().split(";\\s*", -1));
    kylin = new FakeKylin(5);
    kylin.execute(
        "CREATE TABLE ORDERS (REGION VARCHAR, SOLD DATE, BUYER INT, AMOUNT DECIMAL(19,4))",
        "INSERT INTO ORDERS VALUES ('East', DATE '2026-03-01', 1, 10), ('East', DATE '2026-03-02', 2, 20), ('South', DATE '2026-03-02', 2, 8), ('South', DATE '2025-03-02', 3, 5)");
    for (String index : List.of("visits", "visits-2026-03")) {
      Elasticsearch.index(
          index,
          "{'properties': {'region': {'type': 'keyword'}, 'city': {'type': 'keyword'}, 'sku': {'type': 'keyword'}, 'seen_at': {'type': 'date'}, 'user': {'properties': {'id': {'type': 'long'}}}}}",
          "{'region': 'East', 'city': 'Oslo', 'sku': 'a', 'seen_at': '2026-03-01T10:00:00Z', 'user': {'id': 1}}",
          "{'region': 'East', 'city': 'Oslo', 'sku': 'a', 'seen_at': '2026-03-02T10:00:00Z', 'user': {'id': 1}}",
          "{'region': 'South', 'city': 'Rome', 'sku': 'a', 'seen_at': '2026-03-02T11:00:00Z', 'user': {'id': 2}}");
    }
    STAND_INS.put(
        "shop",
        MariaDb.source(MariaDb.port(), "")
            .replace("cuboid_tck", "handbook")
            .replace("reader", "writer"));
    STAND_INS.put("logs", Elasticsearch.source(Elasticsearch.port(), ""));
    STAND_INS.put("cubes", FakeKylin.source(kylin.port(), ""));
    STAND_INS.put("ledger", ledgerInH2(files));
  }

  private static String ledgerInH2(Path files) throws Exception {
    ForeignDriver h2 = new ForeignDriver("h2", "org.h2.Driver");
    String url = "jdbc:h2:" + files.resolve("ledger") + ";MODE=Oracle";
    ForeignDriver.execute(
        h2.connect(url, "bi", "word"),
        "CREATE TABLE entries (account NUMBER(4), amount NUMBER(8,2))",
        "INSERT INTO entries VALUES (1500, 100), (1500, 20.5), (3000, -120.5)");
    return "TYPE jdbc OPTIONS (url '%s', user 'bi', password 'word', driver_path '%s')"
        .formatted(url, h2.folder());
  }

  @AfterAll
  static void stop() throws SQLException {
    kylin.close();
  }

  static Stream<ManualPage> pages() throws IOException {
    // WorkedExamplesTest covers the tutorial, and the pages that have only command lines.
    return ManualPage.all().stream()
        .filter(page -> !page.name().equals("tutorial.md"))
        .filter(page -> !NEEDING_HEAVY_SERVERS.contains(page.name()))
        .filter(page -> !page.examples().stream().allMatch(ManualTest::isCommandLine));
  }

  private static boolean isCommandLine(Example example) {
    return example.language().equals("console");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsSamplesRun(ManualPage page) throws Exception {
    try (Database database = open(page)) {
      run(database, page);
    }
  }

  @Test
  @Tag("full")
  void theSamplesForPostgreSqlRun() throws Exception {
    PostgreSql.execute(
        "DROP SCHEMA IF EXISTS handbook CASCADE",
        "CREATE SCHEMA handbook",
        "CREATE TABLE handbook.invoices (issued_on DATE, total NUMERIC(8,2))",
        "INSERT INTO handbook.invoices VALUES ('2025-12-30', 70), ('2026-01-05', 100), ('2026-03-01', 20.5)");
    STAND_INS.put(
        "erp",
        "TYPE postgresql OPTIONS (url '%s?currentSchema=handbook', user 'reader', password '%s')"
            .formatted(PostgreSql.url(PostgreSql.port()), PostgreSql.PASSWORD));
    itsSamplesRun(ManualPage.named("postgresql.md"));
  }

  @Test
  @Tag("full")
  void theSamplesForEnginesRun() throws Exception {
    ManualPage page = ManualPage.named("engines.md");
    try (AutoCloseable unused = MariaDb.withoutRowLimit();
        Database database = open(page)) {
      STAND_INS.put(
          "big",
          Trino.SERVER.source(
              Trino.SERVER.port(), ", catalogs 'shop=mysql.handbook, logs=elasticsearch.default'"));
      MariaDb.execute("GRANT SELECT ON handbook.* TO reader@'127.0.0.1'");
      run(database, page);
    }
  }

  @Test
  @Tag("full")
  void theSamplesForFlinkRun() throws Exception {
    ManualPage page = ManualPage.named("flink.md");
    try (AutoCloseable unused = MariaDb.withUsualSettings();
        Database database = open(page)) {
      database.execute("STOP WIDE TABLE order_wide");
      for (SqlScript.Statement statement : SqlScript.split(page.examples().get(0).code())) {
        execute(database.connection, statement.sql().replaceAll("http://[^']+", Flink.gateway()));
        Database.eventually(
            () -> database.lines("SELECT state FROM system.wide_tables").contains("running"));
      }
      database.execute("DROP WIDE TABLE order_wide");
    }
  }

  private Database open(ManualPage page) throws IOException, SQLException {
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    ManualPage.named("tutorial.md").saveFiles(folder);
    page.saveFiles(folder);
    Files.createDirectory(folder.resolve("out"));
    Database database = new Database(DriverManager.getConnection("jdbc:cuboid:" + folder));
    for (String source : List.of("shop", "logs")) {
      database.execute("CREATE SOURCE " + source + " " + STAND_INS.get(source));
    }
    database.execute("CREATE TABLE customer AS SELECT * FROM shop.customer");
    for (Map.Entry<String, String> introduced : INTRODUCED_IN.entrySet()) {
      String name = introduced.getKey();
      ManualPage other = ManualPage.named(introduced.getValue());
      if (!page.equals(other) && firstMention(page, name).isPresent()) {
        runner(database).runSql(firstMention(other, name).orElseThrow().code());
      }
    }
    return database;
  }

  private static Optional<Example> firstMention(ManualPage page, String name) {
    return page.examples().stream().filter(example -> example.code().contains(name)).findFirst();
  }

  private ExampleRunner runner(Database database) {
    return new ExampleRunner(folder, database.connection, this::execute);
  }

  private void run(Database database, ManualPage page) throws Exception {
    for (Example example : page.examples()) {
      String output = runner(database).run(example);
      if (!example.output().isEmpty()) {
        assertThat(output).as(example.code()).isEqualTo(example.output());
      }
    }
  }

  private String execute(Connection connection, String sql) throws SQLException {
    String output =
        ExampleRunner.execute(
            connection,
            sql.replaceFirst("CREATE (SOURCE|TABLE|CUBE) (?!IF)", "CREATE OR REPLACE $1 ")
                .replace(" TO '/", " TO '" + outside + "/"));
    Matcher source = SOURCE.matcher(sql);
    if (source.find()) {
      String name = source.group(1);
      ExampleRunner.execute(
          connection,
          STAND_INS.containsKey(name)
              ? "CREATE OR REPLACE SOURCE " + name + " " + STAND_INS.get(name)
              : "DROP SOURCE " + name);
    }
    return output;
  }
}
