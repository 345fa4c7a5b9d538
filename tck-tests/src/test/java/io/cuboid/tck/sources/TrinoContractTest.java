package io.cuboid.tck.sources;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract on Trino's own tables, and Trino as the engine over MySQL and Elasticsearch. */
@Tag("full")
class TrinoContractTest extends EngineContract {
  TrinoContractTest() {
    super(Trino.SERVER);
  }

  /** The driver retries a lost server for two minutes, unless Cuboid stops waiting sooner. */
  @Override
  String source(int port, String moreOptions) {
    return super.source(
        port, port != port() && moreOptions.isEmpty() ? ", timeout_seconds '4'" : moreOptions);
  }

  @Override
  String endlessQuery() {
    return "select max(n % 7) AS n FROM TABLE(sequence(1, 1000000000000)) s (n)";
  }

  @Override
  void awaitRest() throws Exception {
    try (Database root = new Database(engine.root())) {
      String states =
          "SELECT DISTINCT state FROM system.runtime.queries WHERE query LIKE '%% 7)%' AND query NOT LIKE '%1 = 0' AND query NOT LIKE '%runtime%'";
      Database.eventually(() -> root.lines(states).equals(List.of("FAILED")));
    }
  }

  @Override
  String show(String table) {
    return "mysql.cuboid_tck";
  }

  @Override
  void load(List<List<String>> rows) throws SQLException {
    engine.execute(
        "DROP TABLE IF EXISTS many",
        "DROP TABLE IF EXISTS hostile",
        "CREATE TABLE many AS SELECT 'key-' || CAST(n AS VARCHAR) AS k, n FROM TABLE(sequence(1, "
            + KEYS
            + ")) s (n)",
        "CREATE TABLE hostile (" + Hostile.definitions(columns()) + ")",
        insert("hostile", rows, Hostile::literal));
  }

  @Test
  void instantsReadInTheUrlsZone() throws SQLException {
    String source = engine.source(port(), "").replace("', user", "&timezone=Asia/Shanghai', user");
    database.execute("CREATE SOURCE shanghai " + source);
    database.expect(
        "SELECT * FROM native('shanghai', 'select from_unixtime(0) AS t')", "1970-01-01 08:00:00");
  }

  @Test
  void joinsMySqlAndElasticsearch() throws Exception {
    Elasticsearch.load(
        "clicks",
        2,
        Elasticsearch.fields("sku:keyword", "n:long", "at:date"),
        Stream.of("a", "A", "A", "a ", "b", "B")
            .map(sku -> "{\"sku\": \"" + sku + "\", \"n\": 3, \"at\": \"2024-01-31T23:30:00Z\"}")
            .toList());
    try (Database joined = withSales(", logs=elasticsearch.default")) {
      joined.execute("CREATE SOURCE logs " + Elasticsearch.source(Elasticsearch.port(), ""));
      String query =
          """
          SELECT o.sku, month(c.at), sum(o.amount), sum(c.n), count(*)
          FROM shop.sold o JOIN logs.clicks c ON c.sku = o.sku
          WHERE o.sku <> 'B' GROUP BY ROLLUP (o.sku, month(c.at)) ORDER BY 1, 2
          """;
      assertEngineAgrees(joined, query);
      joined.execute("SET engine = 's'");
      assertThat(joined.plan(query)).contains("\"mysql\".\"cuboid_tck\".\"sold\"", "GROUPING SETS");
      assertThat(joined.lines(query))
          .startsWith("A | 1 | 4.00 | 6 | 2")
          .endsWith("NULL | NULL | 41.00 | 15 | 5");
    }
  }
}
