package io.cuboid.tck.sources;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The rarer kinds of field and index, some of which only one of the servers has. */
@Tag("search")
@Timeout(180)
class ElasticsearchMappingsTest {
  private static Database database;

  @BeforeAll
  static void connect() throws SQLException {
    String source = Elasticsearch.source(Elasticsearch.port(), "");
    database =
        new Database("CREATE SOURCE s " + source.replace("TYPE elasticsearch", "TYPE opensearch"));
  }

  @AfterAll
  static void disconnect() throws SQLException {
    if (database != null) {
      database.close();
    }
  }

  @Test
  void nanosecondsAreReadAsMicrosecondsByEveryPath() throws Exception {
    Elasticsearch.index(
        "clock-nanos",
        Elasticsearch.fields("t:date_nanos"),
        "{'t': '2024-01-31T23:59:59.999999999Z'}",
        "{'t': '2024-01-31T23:59:59.999998Z'}",
        "{'t': '2024-02-01T00:00:00.000000001Z'}",
        "{}");
    String table = " FROM s.\"clock-nanos\" ";
    database.expectPushed(
        "SELECT count(*)" + table + "WHERE t = TIMESTAMP '2024-01-31 23:59:59.999999'", "1");
    database.expectPushed(
        "SELECT count(*)" + table + "WHERE t > TIMESTAMP '2024-02-01 00:00:00'", "0");
    database.expectPushed(
        "SELECT month(t), count(*)" + table + "GROUP BY 1", "1 | 2", "2 | 1", "NULL | 1");
    database.expectKept("1970", "SELECT count(*)" + table + "WHERE t > DATE '1900-01-01'", "3");
    database.expectKept("milliseconds", "SELECT min(t)" + table, "2024-01-31 23:59:59.999998");
    database.expectKept("milliseconds", "SELECT count(DISTINCT t)" + table, "3");

    Elasticsearch.index(
        "clock-millis", Elasticsearch.fields("t:date"), "{'t': '2024-01-31T23:59:59.999Z'}");
    database.expect(
        "SELECT count(*) FROM s.\"clock-*\" WHERE t >= TIMESTAMP '2024-01-31 23:59:59.9995'", "3");
    database.expectPushed(
        "SELECT month(t), count(*) FROM s.\"clock-*\" GROUP BY 1", "1 | 3", "2 | 1", "NULL | 1");
  }

  @Test
  void addressesAndHalfFloatsAreGroupedAsTheyAreRead() throws Exception {
    Elasticsearch.index(
        "hosts",
        Elasticsearch.fields("a:ip", "h:half_float"),
        "{'a': '10.0.0.1', 'h': 0.1}",
        "{'a': '9.0.0.1', 'h': 0.1}",
        "{'a': '0:0::1', 'h': 2}",
        "{'a': '::1', 'h': 0.5}");
    database.expectPushed(
        "SELECT a, count(*) FROM s.hosts GROUP BY a", "10.0.0.1 | 1", "9.0.0.1 | 1", "::1 | 2");
    database.expectPushed("SELECT min(a), sum(h) FROM s.hosts", "10.0.0.1 | 2.699951171875");
    database.expectKept("'a'", "SELECT a FROM s.hosts ORDER BY a LIMIT 1", "10.0.0.1");
    database.expectKept("'h'", "SELECT count(*) FROM s.hosts WHERE h = 0.1e0", "0");
  }

  @Test
  void aNullValueCountsOnEveryPath() throws Exception {
    String keyword = "{'type': 'keyword', 'null_value': 'NA', 'ignore_above': 5}";
    String mapping =
        "{'properties': {'k': %1$s, 't': {'type': 'text', 'fields': {'raw': %1$s}}, 'n': {'type': 'keyword', 'null_value': 'NA', 'normalizer': 'lowercase'}}}"
            .formatted(keyword);
    String nulls = "{'k': null, 't': null, 'n': null}";
    for (String other : List.of("short", "far too long")) {
      Elasticsearch.index(
          "nulls-1",
          mapping,
          nulls,
          "{'k': '%1$s', 't': '%1$s', 'n': '%1$s'}".formatted(other),
          "{}");
      for (String field : List.of("k", "t", "n")) {
        database.expect("SELECT count(*) FROM s.\"nulls-1\" WHERE " + field + " = 'NA'", "1");
        database.expect("SELECT " + field + " FROM s.\"nulls-1\"", "NA", other, "NULL");
      }
    }
    Elasticsearch.index("nulls-2", mapping.replace("NA", "none"), nulls);
    database.expect(
        "SELECT k, count(*) FROM s.\"nulls-*\" GROUP BY k",
        "NA | 1",
        "none | 1",
        "far too long | 1",
        "NULL | 1");
  }

  @Test
  void aFieldFilledByCopyToIsReadFromDocValuesOrRefused() throws Exception {
    Elasticsearch.index(
        "copied",
        Elasticsearch.fields(
            "city:keyword, 'copy_to': ['words', 'place']",
            "words:text",
            "place:keyword, 'ignore_above': 9"),
        "{'city': 'Oslo'}");
    database.expectError("SELECT words FROM s.copied", "0A000", "'words'", "copy_to");
    database.expectError("SELECT count(*) FROM s.copied WHERE words IS NULL", "0A000", "'words'");
    database.expect("SELECT city, place FROM s.copied", "Oslo | Oslo");
    Elasticsearch.call(
        "POST",
        "/copied/_bulk?refresh=true",
        Elasticsearch.json("{'index': {}}\n{'city': 'Llanfairpwll'}\n"));
    database.expectError("SELECT place FROM s.copied", "0A000", "'place'");
  }

  @Test
  void aDocumentIsOneRowWhateverItsDocCount() throws Exception {
    String mapping = Elasticsearch.fields("g:keyword", "n:long");
    String weighted = "{'g': 'a', 'n': 1, '_doc_count': 5}";
    Elasticsearch.index("weighted", mapping, weighted, "{'g': 'a', 'n': 2}", "{'g': 'b'}");
    database.expect(
        "SELECT g, count(*), count(n), avg(n) FROM s.weighted GROUP BY g",
        "a | 2 | 2 | 1.5",
        "b | 1 | 0 | NULL");
    database.expect("SELECT count(*) FROM s.weighted WHERE n > 0", "2");
    Elasticsearch.index("weighted", mapping, weighted, "{'n': [2, 3]}");
    database.expectError("SELECT count(n) FROM s.weighted", "22000", "'n'");
    database.expectError("SELECT count(*) FROM s.weighted WHERE n > 0", "22000", "'n'");
  }

  @Test
  void aClosedIndexUnderAPatternOrAnAliasIsAnError() throws Exception {
    for (String index : List.of("l-1", "l-2")) {
      Elasticsearch.index(index, Elasticsearch.fields("n:long"), "{'n': 1}");
      Elasticsearch.call("PUT", "/" + index + "/_alias/every-l", "");
    }
    Elasticsearch.call("POST", "/l-2/_close", "");
    try {
      for (String table : List.of("l-*", "every-l", "every-*")) {
        database.expectError("SELECT sum(n) FROM s.\"" + table + "\"", "08006", "closed", "l-2");
      }
      database.expect("SELECT sum(n) FROM s.\"l-1*\"", "1");
    } finally {
      Elasticsearch.call("POST", "/l-2/_open", "");
    }
    database.expect("SELECT sum(n) FROM s.\"l-*\"", "2");
  }

  @Test
  void structuresAreReadAsJson() throws Exception {
    Elasticsearch.index(
        "structures",
        Elasticsearch.fields(
            "b:binary", "c:completion", "o:object, 'enabled': false", "r:integer_range"),
        "{'b': 'AP8=', 'c': {'input': 'x'}, 'o': {'any': [1, 'a']}, 'r': {'gte': 1}}");
    database.expect(
        "SELECT * FROM s.structures",
        "AP8= | {\"input\":\"x\"} | {\"any\":[1,\"a\"]} | {\"gte\":1}");
  }

  @Test
  void anObjectInOneIndexIsNoValueOfAnothersField() throws Exception {
    Elasticsearch.index("people-1", Elasticsearch.fields("who:keyword"), "{'who': 'ann'}");
    Elasticsearch.index("people-2", "{}", "{'who': {'id': 7}}");
    database.expect("SELECT \"who.id\" FROM s.\"people-*\" WHERE who IS NULL", "7");
  }

  @Test
  void aDataStreamIsATable() throws Exception {
    assumeTrue(Elasticsearch.IS_VERSION_8 || Elasticsearch.IS_OPENSEARCH);
    // A new name, in case the server is being reused.
    String stream = "stream" + System.nanoTime();
    Elasticsearch.call(
        "PUT",
        "/_index_template/streams",
        Elasticsearch.json("{'index_patterns': ['stream*'], 'data_stream': {}}"));
    String document = Elasticsearch.json("{'create': {}}\n{'@timestamp': '2024-05-02', 'n': 2}\n");
    Elasticsearch.call("POST", "/" + stream + "/_bulk?refresh=true", document);
    Elasticsearch.call("POST", "/" + stream + "/_rollover", "");
    Elasticsearch.call("POST", "/" + stream + "/_bulk?refresh=true", document);
    database.expectPushed(
        "SELECT \"@timestamp\", sum(n) FROM s." + stream + " GROUP BY 1",
        "2024-05-02 00:00:00 | 4");
  }

  @Test
  void aRuntimeFieldIsAColumnAndHidesAMappedOne() throws Exception {
    assumeFalse(Elasticsearch.IS_OPENSEARCH);
    Elasticsearch.index(
        "computed",
        "{'dynamic': 'runtime', 'runtime': {'n': {'type': 'double'}}, 'properties': {'n': {'type': 'long'}}}",
        "{'n': 1.5, 'user': {'name': 'Ann'}}",
        "{'n': 2, 'user': {'name': 'Ann'}}");
    database.expectPushed("SELECT \"user.name\", sum(n) FROM s.computed GROUP BY 1", "Ann | 3.5");
  }

  @Test
  void aLimitOnKeywordsInTheSettingsLosesNoText() throws Exception {
    assumeTrue(Elasticsearch.IS_VERSION_8);
    Elasticsearch.call("DELETE", "/capped?ignore_unavailable=true", "");
    Elasticsearch.call(
        "PUT",
        "/capped",
        Elasticsearch.json(
            "{'settings': {'mapping.ignore_above': 3}, 'mappings': "
                + Elasticsearch.fields("k:keyword")
                + "}"));
    Elasticsearch.call(
        "POST", "/capped/_bulk?refresh=true", Elasticsearch.json("{'index': {}}\n{'k': 'long'}\n"));
    database.expect("SELECT k, count(*) FROM s.capped GROUP BY k", "long | 1");
  }

  @Test
  void readsTheTypesThatOpenSearchHasBuiltIn() throws Exception {
    assumeTrue(Elasticsearch.IS_OPENSEARCH);
    Elasticsearch.index(
        "extras",
        Elasticsearch.fields("f:flat_object", "m:match_only_text", "u:unsigned_long", "w:wildcard"),
        "{'f': {'a': 'b'}, 'm': 'Some text', 'u': 18446744073709551615, 'w': 'W'}",
        "{'u': 1}");
    database.expect(
        "SELECT * FROM s.extras",
        "{\"a\":\"b\"} | Some text | 18446744073709551615 | W",
        "NULL | NULL | 1 | NULL");
    database.expect("SELECT sum(u) FROM s.extras", "18446744073709551616");
  }
}
