package io.cuboid.tck.access;

import static io.cuboid.tck.access.Shop.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.access.Protocols.Protocol;
import io.cuboid.tck.database.Sql;
import io.cuboid.tck.server.page.ApiClient;
import io.cuboid.tck.sources.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two databases differ only in what a user may not see. Whatever that user asks, of any kind of
 * object and by any protocol, both give the same answer, and it holds no hidden value.
 */
class RandomAccessTest {
  private static final long SEED = Long.getLong("seed", 14);
  private static final int ROUNDS = Integer.getInteger("rounds", 1);

  /** Each hidden text has the word, and each hidden number starts with those digits. */
  private static final Pattern HIDDEN = Pattern.compile("secret|7777\\d\\d");

  private static final List<String> TABLES =
      List.of("sales", "files.filed", "drops.dropped", "db.orders", "wide");
  private static final List<String> TEXTS = List.of("region", "city", "buyer");
  private static final List<String> NUMBERS = List.of("amount", "cost");

  /** Views that keep the five columns. R is a relation, T a text column and N a number's. */
  private static final List<String> VIEWS =
      List.of(
          "SELECT * FROM $R",
          "SELECT $T AS region, $T AS city, $T AS buyer, $N AS amount, $N + $N AS cost FROM $R",
          "SELECT region, city, max($T) AS buyer, sum($N) AS amount, count(*) FILTER (WHERE $N % 2 = 0) AS cost FROM $R GROUP BY 1, 2",
          "SELECT region, city, buyer, amount, rank() OVER (ORDER BY $N) AS cost FROM $R",
          "SELECT region, city, (SELECT min($T) FROM $R) AS buyer, amount, cost FROM $R",
          "SELECT region, city, buyer, amount, cost FROM $R UNION ALL SELECT $T, city, buyer, amount, $N FROM $R",
          "SELECT region, city, buyer, amount, cost FROM $R WHERE $N % 2 = 0",
          "SELECT a.region, b.city, b.buyer, a.amount, b.cost FROM $R a JOIN $R b ON a.$T = b.$T");

  private static final List<String> QUERIES =
      List.of(
          "SELECT * FROM $R ORDER BY ALL",
          "SELECT $T, sum($N), count(*) FROM $R GROUP BY ROLLUP (1) ORDER BY ALL",
          "SELECT count(*) FROM $R WHERE $N % 2 = 0 OR $T > 'secret 5'",
          "SELECT DISTINCT $T FROM $R WHERE $T IN (SELECT $T FROM $R) ORDER BY 1",
          "SELECT max($N) FROM $R WHERE CAST(CASE WHEN $T LIKE 'secret 1%' THEN 'x' ELSE '1' END AS INT) = 1",
          "SELECT CAST(max($T) AS INT) FROM $R",
          "SELECT * FROM olap('$R', '{pivot: [\"$T\"], aggregate: [{func: \"sum\", field: \"$N\"}]}')",
          "CALL olap_values('$R', '$T', '{}')",
          "DESCRIBE $R");

  /** Their answers have times, estimates and paths, so the two databases need not agree. */
  private static final List<String> PLANS = List.of("EXPLAIN ", "EXPLAIN ANALYZE ", "VERIFY ");

  private static final List<String> ROUTES =
      List.of(
          "table {`table`: `$R`}",
          "olap {`table`: `$R`, `request`: {`group`: [`$T`], `aggregate`: [{`func`: `sum`, `field`: `$N`}]}}",
          "values {`table`: `$R`, `dimension`: `$T`}",
          "csv {`table`: `$R`, `request`: {`group`: [`$T`]}}");

  private final Random random = new Random(SEED);
  private final List<String> relations = new ArrayList<>(TABLES);
  private int answered;

  @Test
  void noProtocolGivesAwayAHiddenValue(@TempDir Path one, @TempDir Path other) throws Exception {
    List<String> definitions = definitions();
    build(one, new Random(1), definitions);
    build(other, new Random(2), definitions);
    try (Protocols first = new Protocols(one, 4);
        Protocols second = new Protocols(other, 4)) {
      Connection boss = first.connect(Protocol.IN_PROCESS, "boss");
      for (String table : TABLES) {
        assertThat(outcome(boss, "SELECT * FROM " + table)).containsPattern(HIDDEN);
      }
      for (Protocol protocol : Protocol.values()) {
        Connection east = first.connect(protocol, "east");
        compareQueries(east, second.connect(protocol, "east"));
        readListings(east, protocol);
      }
      compareRoutes(first.browser("east"), second.browser("east"));
    }
    assertThat(answered).as("answers with rows").isGreaterThan(relations.size());
  }

  private void compareQueries(Connection east, Connection twin) {
    for (int round = 0; round < ROUNDS; round++) {
      for (String relation : relations) {
        for (String template : List.of(QUERIES.get(0), pick(QUERIES))) {
          String sql = fill(template.replaceFirst("\\$R", relation));
          String answer = untimed(outcome(east, sql));
          assertThat(answer)
              .as(sql)
              .doesNotContainPattern(HIDDEN)
              .doesNotStartWith("XX000")
              .isEqualTo(untimed(outcome(twin, sql)));
          answered += answer.contains("East") ? 1 : 0;
        }
        String sql = pick(PLANS) + fill("SELECT $T, sum(amount) FROM " + relation + " GROUP BY 1");
        assertThat(outcome(east, sql)).as(sql).doesNotContainPattern(HIDDEN);
      }
    }
  }

  private static void readListings(Connection east, Protocol protocol) throws SQLException {
    List<String> listings =
        new ArrayList<>(
            Sql.rows(
                east,
                "SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_schema IN ('system', 'information_schema')"));
    assertThat(listings).contains("system.reports", "system.wide_tables");
    if (protocol == Protocol.POSTGRES) {
      listings.addAll(
          List.of(
              "pg_namespace",
              "pg_class",
              "pg_attribute",
              "pg_views",
              "pg_description",
              "pg_stat_activity"));
    }
    for (String listing : listings) {
      assertThat(untimed(outcome(east, "SELECT * FROM " + listing)))
          .as(listing)
          .doesNotContainPattern(HIDDEN);
    }
    assertThat(Sql.rows(east.getMetaData().getColumns(null, "%", "%", "%")).toString())
        .doesNotContainPattern(HIDDEN);
  }

  private void compareRoutes(ApiClient east, ApiClient twin) throws Exception {
    for (String relation : relations) {
      String[] call = fill(pick(ROUTES).replace("$R", relation)).split(" ", 2);
      assertThat(untimed(east.send(call[0], call[1]).body()))
          .as(call[1])
          .doesNotContainPattern(HIDDEN)
          .isEqualTo(untimed(twin.send(call[0], call[1]).body()));
    }
    for (String route : List.of("tables", "reports/list", "access/list", "wide-tables/list")) {
      assertThat(east.send(route, "{}").body()).as(route).doesNotContainPattern(HIDDEN);
    }
  }

  private static String untimed(String reply) {
    return reply.replaceAll("\"millis\":\\d+|\\d\\d:\\d\\d:[\\d.]+", "");
  }

  /** The objects, all with the same five columns, and then the rules. */
  private List<String> definitions() {
    List<String> sql = new ArrayList<>();
    List<String> granted = new ArrayList<>(TABLES);
    for (int view = 0; view < VIEWS.size(); view++) {
      sql.add("CREATE VIEW v" + view + " AS " + fill(VIEWS.get(view)));
      granted.add("v" + view);
      relations.add("v" + view);
    }
    List<String> rollups = new ArrayList<>();
    for (String fact : List.of(TABLES.get(0), TABLES.get(1), pick(relations), pick(relations))) {
      String cube = "c" + rollups.size();
      sql.add(
          fill(
              "CREATE CUBE "
                  + cube
                  + " AS FACT f (FROM "
                  + fact
                  + " DIMENSIONS (region AS region, $T AS city, buyer AS buyer) MEASURES (SUM($N) AS amount, SUM(cost) AS cost))"));
      sql.add(
          "CREATE ROLLUP %1$s_sums ON %1$s GROUP BY CUBE (region, city, buyer) MAX AGE '1 hour'"
              .formatted(cube));
      granted.add(cube);
      rollups.add(cube + "_sums");
    }
    sql.add(
        "CREATE ROLLUP sales_sums ON sales GROUP BY CUBE (region, city, buyer) MEASURES (SUM(amount) AS amount, SUM(cost) AS cost)");
    sql.add(
        fill(
            "CREATE VIEW over_cube AS SELECT region, city, max(buyer) AS buyer, MEASURE($N) AS amount, MEASURE(cost) AS cost FROM c0 GROUP BY 1, 2"));
    sql.add(
        "CREATE VIEW over_rollup AS SELECT region, city, buyer, amount, cost FROM sales_sums WHERE group_id = 'region:city'");
    granted.addAll(List.of("over_cube", "over_rollup"));
    sql.addAll(
        List.of(
            "CREATE USER boss PASSWORD 'boss word' ADMIN",
            "CREATE USER east PASSWORD 'east word'",
            "CREATE USER secret_user PASSWORD 'x'"));
    granted.forEach(relation -> sql.add("GRANT SELECT ON " + relation + " TO east"));
    for (String table : TABLES) {
      sql.add("RESTRICT " + table + " (buyer, cost)");
      // The second has no rows to hide, so that rollups answer from what they store.
      if (!table.equals(TABLES.get(1))) {
        sql.add(
            "CREATE POLICY own ON "
                + table
                + " TO east USING ("
                + pick(List.of("region = 'East'", "city NOT IN (SELECT city FROM blocked)"))
                + ")");
      }
    }
    relations.clear();
    Stream.of(granted, rollups, List.of("sales_sums", "blocked")).forEach(relations::addAll);
    return sql;
  }

  private static void build(Path folder, Random hidden, List<String> definitions)
      throws IOException, SQLException {
    StringBuilder own = new StringBuilder("id,region,city,buyer,amount,cost\n");
    StringBuilder others = new StringBuilder();
    for (int row = 0; row < 6; row++) {
      own.append(
          "%d,East,City %d,secret %d,%d,7777%02d\n"
              .formatted(row, row % 3, hidden.nextInt(4) * 3 + 1, row, hidden.nextInt(100)));
      others.append(
          "%d,secret region,secret %d,secret %d,7777%02d,7777%02d\n"
              .formatted(
                  10 + row,
                  hidden.nextInt(10),
                  hidden.nextInt(10),
                  hidden.nextInt(100),
                  hidden.nextInt(100)));
    }
    Files.writeString(folder.resolve("filed.csv"), own.toString().replaceAll("(?m)^\\w+,", ""));
    Files.writeString(
        folder.resolve("dropped.csv"), (own + others.toString()).replaceAll("(?m)^\\w+,", ""));
    String database = "hidden_" + Long.toHexString(System.nanoTime());
    String rows =
        (own + others.toString())
            .lines()
            .skip(1)
            .map(line -> "('" + line.replace(",", "', '") + "')")
            .collect(Collectors.joining(", "));
    Servers.mariaDb(
        "CREATE DATABASE " + database,
        "CREATE TABLE "
            + database
            + ".secret_rows (id INT PRIMARY KEY, region VARCHAR(20), city VARCHAR(20), buyer VARCHAR(20), amount INT, cost INT)",
        "INSERT INTO " + database + ".secret_rows VALUES " + rows,
        "CREATE TABLE %1$s.orders AS SELECT region, city, buyer, amount, cost FROM %1$s.secret_rows"
            .formatted(database),
        "CREATE USER IF NOT EXISTS hidden@'127.0.0.1' IDENTIFIED BY 'secret'",
        "GRANT SELECT, LOCK TABLES, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO hidden@'127.0.0.1'");
    List<String> sql =
        new ArrayList<>(
            List.of(
                "CREATE TABLE sales AS SELECT * FROM dropped",
                "CREATE TABLE blocked AS SELECT city FROM sales WHERE region <> 'East'",
                "CREATE SOURCE drops TYPE csv OPTIONS (path '.', cache_seconds 600)",
                "CREATE SOURCE secret_source TYPE csv OPTIONS (path '.')",
                "CREATE SOURCE db TYPE mysql OPTIONS (url 'jdbc:mysql://127.0.0.1:%d/%s', user 'hidden', password 'secret')"
                    .formatted(Servers.mariaDbPort(), database),
                "CREATE WIDE TABLE wide PARTITION BY region AS SELECT region, city, buyer, amount, cost FROM db.secret_rows",
                "REFRESH WIDE TABLE wide",
                "CREATE REPORT secret_report AS '{}'"));
    sql.addAll(definitions);
    Sql.inProcess(folder, sql.toArray(String[]::new));
  }

  private String fill(String template) {
    return Pattern.compile("\\$[RTN]")
        .matcher(template)
        .replaceAll(
            mark ->
                pick(
                    switch (mark.group()) {
                      case "$R" -> relations;
                      case "$T" -> TEXTS;
                      default -> NUMBERS;
                    }));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
