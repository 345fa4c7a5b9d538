package io.cuboid.tck.server.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.cuboid.tck.jdbc.Served;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JSON API, and the guards around it and the page. */
class ApiTest {
  private static Shop shop;
  private static ApiClient anna;
  private static ApiClient east;
  private static String annasCookie;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    shop = new Shop(folder);
    anna = new ApiClient(shop.url());
    east = new ApiClient(shop.url());
    annasCookie = anna.logIn("anna").headers().firstValue("Set-Cookie").orElseThrow();
    east.logIn("east");
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  private static String text(JsonNode json) {
    return json.toString().replace('"', '`');
  }

  private static Socket open(String request) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), shop.port());
    socket.getOutputStream().write(request.replace("\n", "\r\n").replace('`', '"').getBytes(UTF_8));
    return socket;
  }

  private static String exchange(String request) throws IOException {
    try (Socket socket = open(request)) {
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static String post(String route, String headers, String body) {
    return "POST /api/%s HTTP/1.1\n%s\nContent-Type: application/json\nContent-Length: %s\n\n%s"
        .formatted(route, headers, body.length(), body);
  }

  @Test
  void thePageComesWithItsPolicyAndNothingElseOfTheJarDoes() throws IOException {
    assertThat(exchange("GET / HTTP/1.0\n\n"))
        .startsWith("HTTP/1.1 200")
        .contains(
            "Content-Security-Policy: default-src 'none'; script-src 'self';",
            "nosniff",
            "page/main.js");
    assertThat(exchange("HEAD /page/echarts/echarts.common.min.js HTTP/1.0\n\n"))
        .contains("text/javascript");
    for (String path :
        List.of("PageFiles.class", "../page/main.js", "%2e%2e/page/main.js", "none.js")) {
      assertThat(exchange("GET /page/" + path + " HTTP/1.0\n\n")).startsWith("HTTP/1.1 404");
    }
  }

  @Test
  void anotherSiteIsRefused() throws IOException {
    assertThat(exchange(post("session", "Host: other.example.com:80", "{}")))
        .startsWith("HTTP/1.1 403")
        .contains("--page-host other.example.com");
    assertThat(exchange("GET / HTTP/1.1\nHost: localhost.example.com\n\n"))
        .startsWith("HTTP/1.1 403");
    for (String origin : List.of("null", "http://other.example.com", "http://localhost:2")) {
      assertThat(exchange(post("session", "Host: localhost:1\nOrigin: " + origin, "{}")))
          .startsWith("HTTP/1.1 403");
    }
    assertThat(
            exchange(
                post("session", "Host: localhost", "{}").replace("application/json", "text/plain")))
        .startsWith("HTTP/1.1 400");
    assertThat(
            exchange(post("session", "Host: bi.example.com\nOrigin: https://bi.example.com", "{}")))
        .startsWith("HTTP/1.1 200");
    assertThat(exchange(post("session", "Host: [::1]:1\nOrigin: http://[::1]:1", "{}")))
        .startsWith("HTTP/1.1 200");
  }

  @Test
  void anOversizedRequestIsRefusedBeforeItIsSent() throws IOException {
    try (Socket socket =
        open(post("olap", "Host: localhost", "").replace("Length: 0", "Length: 2000000"))) {
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 413");
    }
  }

  @Test
  void aLoginLastsUntilItsEndOrItsUsers() throws Exception {
    assertThat(annasCookie).contains("HttpOnly", "SameSite=Strict");
    shop.execute("CREATE USER guest PASSWORD '" + Shop.PASSWORD + "'");
    ApiClient guest = new ApiClient(shop.url());
    assertThat(text(guest.call("session", "{}"))).isEqualTo("{`needsLogin`:true}");
    assertThat(guest.failure("tables", "{}")).startsWith("401 28000");
    assertThat(guest.failure("login", "{`user`: `guest`, `password`: `wrong`}"))
        .startsWith("401 28000");

    String cookie =
        guest.logIn("guest").headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0];
    String withCookie = post("tables", "Host: localhost\nCookie: " + cookie, "{}");
    assertThat(exchange(withCookie)).startsWith("HTTP/1.1 200");
    guest.call("logout", "{}");
    assertThat(exchange(withCookie)).startsWith("HTTP/1.1 401");

    guest.logIn("guest");
    guest.call("reports/save", "{`name`: `left behind`, `definition`: {}}");
    shop.execute("DROP USER guest", "DROP REPORT \"left behind\"");
    assertThat(guest.failure("tables", "{}")).startsWith("401 28000");
  }

  @Test
  void withoutUsersThereIsNoLogin(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("My sales.csv"), "n\n1\n2\n");
    try (Served served = Served.of(folder)) {
      ApiClient anyone = new ApiClient("http://127.0.0.1:" + served.server().port());
      String table = anyone.call("tables", "{}").at("/tables/0/table").toString();

      assertThat(anyone.call("session", "{}").get("admin").asBoolean()).isTrue();
      assertThat(anyone.call("table", "{`table`: " + table + "}").at("/columns/0/role").asText())
          .isEqualTo("column");
      assertThat(
              text(
                  anyone
                      .call("olap", "{`table`: " + table + ", `request`: {`group`: `n`}}")
                      .get("rows")))
          .isEqualTo("[[`1`],[`2`]]");
    }
  }

  @Test
  void numbersKeepEveryDigitBothWays() throws Exception {
    JsonNode answer =
        anna.call(
            "olap",
            "{`table`: `trade`, `request`: {`group`: `region`, `aggregate`: {`field`: `revenue`}}}");

    assertThat(text(answer.get("rows")))
        .isEqualTo("[[`East`,`90071992547410001.51`],[`West`,`78.00`],[null,`160.00`]]");
    assertThat(text(answer.get("rollups"))).isEqualTo("[`daily`]");
    assertThat(shop.rows("anna", answer.get("sql").asText()))
        .startsWith("East | 90071992547410001.51");
    JsonNode sliced =
        anna.call(
            "olap",
            "{`table`: `orders`, `request`: {`group`: `city`, `slice`: {`dim`: `amount`, `value`: 90071992547409931.01}}}");
    assertThat(text(sliced.get("rows"))).isEqualTo("[[`Kyiv`]]");
    assertThat(sliced.get("rollups")).isEmpty();
  }

  @Test
  void aBadRequestNamesItsCause() throws Exception {
    assertThat(anna.failure("olap", "{")).startsWith("400 22023 The request is not JSON");
    assertThat(anna.failure("olap", "")).contains("must be a JSON object");
    assertThat(anna.failure("olap", "{`table`: 1}")).contains("needs 'table' as a text");
    assertThat(anna.failure("olap", "{`table`: `trade`, `request`: {`slice`: [], `slice`: []}}"))
        .contains("Duplicate field 'slice'");
    assertThat(anna.failure("values", "{`table`: `trade`, `dimension`: `city`, `requests`: {}}"))
        .contains("did you mean 'request'");
    assertThat(anna.failure("csv", "{`table`: `trade`, `request`: {`group`: `citi`}}"))
        .contains("42703", "did you mean 'city'");
    assertThat(anna.failure("table", "{`table`: `nothing`}")).startsWith("404 42P01");
    assertThat(anna.failure("olaps", "{}")).contains("404", "did you mean 'olap'");
  }

  @Test
  void aLongResultSaysThatItIsCutAndDownloadsWhole() throws Exception {
    String request = "`table`: `many`, `request`: {`group`: `n`}";
    assertThat(
            anna.call("olap", "{" + request + ", `maxRows`: 19999}").get("truncated").asBoolean())
        .isTrue();
    assertThat(
            anna.call("olap", "{" + request + ", `maxRows`: 20000}").get("truncated").asBoolean())
        .isFalse();
    assertThat(anna.send("csv", "{" + request + "}").body())
        .hasLineCount(20_001)
        .endsWith("\n20000\n");
  }

  @Test
  void aDownloadHoldsNoFormula() throws Exception {
    String request =
        "{`group`: {`dim`: `city`, `alias`: `@city`}, `aggregate`: {`field`: `revenue`}, `slice`: {`dim`: `day`, `interval`: [`2026-02-02`, null]}}";

    assertThat(anna.send("csv", "{`table`: `trade`, `request`: " + request + "}").body())
        .isEqualTo("\uFEFF'@city,revenue\n'=1+1,-2.00\n\"Zürich, \"\"Alt\"\"\",160.00\n");
    String plain = "{`table`: `trade`, `escape_formulas`: false, `request`: " + request + "}";
    assertThat(anna.send("csv", plain).body()).startsWith("\uFEFF@city,revenue\n=1+1,-2.00\n");
  }

  @Test
  void aDownloadThatIsStoppedNeverLooksWhole() throws Exception {
    shop.execute("CREATE VIEW long_texts AS SELECT n || repeat('x', 2000) AS text FROM many");
    String headers = "Host: localhost\nCookie: " + annasCookie;
    try (Socket socket =
        open(post("csv", headers, "{`table`: `long_texts`, `request`: {`group`: `text`}}"))) {
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 200");
      String id =
          shop.rows("anna", "SELECT id FROM system.queries WHERE sql LIKE 'CALL olap%'").get(0);
      shop.rows("anna", "CALL cancel_query('" + id + "')");

      assertThat(
              new String(socket.getInputStream().readAllBytes(), UTF_8).endsWith("\r\n0\r\n\r\n"))
          .isFalse();
    }
  }

  @Test
  void aQueryShowsItsProgressToItsUserAndEndsWhenTheyHangUp() throws Exception {
    String body = "{`id`: `q`, `table`: `endless`, `request`: {`aggregate`: {`func`: `count`}}}";
    try (Socket unused = open(post("olap", "Host: localhost\nCookie: " + annasCookie, body))) {
      shop.awaitRequests(1);
      assertThat(anna.call("progress", "{`id`: `q`}").get("progress").asText())
          .matches("\\d+ s: .*");
      assertThat(east.call("progress", "{`id`: `q`}").get("running").asBoolean()).isFalse();
    }
    shop.awaitRequests(0);
  }

  @Test
  void valuesAreSearchedAsTextUnderThePolicy() throws Exception {
    String cities = "{`table`: `trade`, `dimension`: `city`, `search`: `%s`}";
    assertThat(text(anna.call("values", cities.formatted("RI")).get("values")))
        .isEqualTo("[`Riga`,`Zürich, \\`Alt\\``]");
    assertThat(anna.call("values", cities.formatted("%")).get("values")).isEmpty();
    assertThat(text(east.call("values", cities.formatted("")).get("values")))
        .isEqualTo("[`Kyiv`,`Riga`]");
    assertThat(text(anna.call("values", "{`table`: `trade`, `dimension`: `region`}").get("values")))
        .isEqualTo("[`East`,`West`,null]");
    assertThat(
            anna.call("values", "{`table`: `many`, `dimension`: `n`}").get("truncated").asBoolean())
        .isTrue();
  }

  @Test
  void aRestrictedMeasureIsRequestedAndApproved() throws Exception {
    String trade = "{`table`: `trade`}";
    String revenue = "{`table`: `trade`, `request`: {`aggregate`: {`field`: `revenue`}}}";
    assertThat(east.call("tables", "{}").findValuesAsText("table")).containsExactly("trade");
    JsonNode described = east.call("table", trade);
    assertThat(described.get("columns").findValuesAsText("name"))
        .containsExactly("day", "region", "city", "buyers");
    assertThat(text(described))
        .contains(
            "`time`:`day`", "`levels`:[`region`,`city`]", "{`name`:`revenue`,`requested`:false}");
    assertThat(east.failure("olap", revenue)).contains("revenue");
    assertThat(east.failure("csv", "{`table`: `orders`, `request`: {`group`: `city`}}"))
        .startsWith("403 42501");

    String id =
        east.call("access/request", "{`table`: `trade`, `column`: `revenue`, `reason`: `a review`}")
            .toString();
    assertThat(east.call("table", trade).at("/restricted/0/requested").asBoolean()).isTrue();
    assertThat(east.failure("access/approve", id)).startsWith("403");
    assertThat(anna.call("access/list", "{}").findValuesAsText("reason"))
        .containsExactly("a review");
    anna.call("access/approve", id);

    assertThat(text(east.call("olap", revenue).get("rows")))
        .isEqualTo("[[`90071992547410001.51`]]");
  }

  @Test
  void aReportIsSharedByGrantAndNeverOverwrittenSilently() throws Exception {
    String name = "`name`: `It's \\`ours\\`; --`";
    String save = "{" + name + ", `definition`: {`text`: `%s`}, `version`: %s}";
    String share = "{" + name + ", `with`: `east`, `access`: `%s`}";
    String get = "{" + name + "}";
    JsonNode first = anna.call("reports/save", save.formatted("one", null)).get("version");
    assertThat(east.failure("reports/get", get)).startsWith("404");
    assertThat(east.failure("reports/save", save.formatted("mine", null))).startsWith("409 42710");

    anna.call("reports/share", share.formatted("view"));
    assertThat(east.call("reports/get", get).get("version")).isEqualTo(first);
    assertThat(east.failure("reports/save", save.formatted("two", first))).startsWith("403");

    anna.call("reports/share", share.formatted("edit"));
    east.call("reports/save", save.formatted("two: \\\\ ' ${x} \u00a0?", first));
    assertThat(anna.failure("reports/save", save.formatted("three", first)))
        .startsWith("409 55000");
    assertThat(anna.call("reports/get", get).at("/definition/text").asText())
        .isEqualTo("two: \\ ' ${x} \u00a0?");
    assertThat(east.failure("reports/share", share.formatted("edit"))).startsWith("403");
    assertThat(east.failure("reports/drop", get)).startsWith("403");

    anna.call("reports/share", share.formatted("none"));
    assertThat(east.failure("reports/get", get)).startsWith("404");
    anna.call("reports/drop", get);
  }

  @Test
  void whoeverMakesAReportMayShareItAndKeepsIt() throws Exception {
    JsonNode version =
        east.call("reports/save", "{`name`: `mine`, `definition`: {}}").get("version");
    east.call("reports/share", "{`name`: `mine`, `with`: `anna`, `access`: `edit`}");
    anna.call(
        "reports/save",
        "{`name`: `mine`, `definition`: {`tiles`: []}, `version`: " + version + "}");

    JsonNode report = east.call("reports/get", "{`name`: `mine`}");
    assertThat(report.get("access").asText()).isEqualTo("own");
    assertThat(report.findValuesAsText("grantee")).containsExactly("anna", "anna");
    assertThat(east.failure("reports/share", "{`name`: `mine`, `with`: `ann`, `access`: `view`}"))
        .contains("Unknown user")
        .doesNotContain("anna");
    assertThat(
            east.failure(
                "reports/save",
                "{`name`: `big`, `definition`: {`text`: `" + "x".repeat(200_000) + "`}}"))
        .startsWith("400 54000");
  }

  @Test
  void anAdminCreatesStartsAndWatchesAWideTable() throws Exception {
    shop.addSource();
    String picks =
        """
        {`name`: `wide`, `partitionBy`: `id`,
         `tables`: [{`table`: `db.sales`, `as`: `o`},
                    {`table`: `db.buyers`, `as`: `b`, `on`: [{`own`: `id`, `of`: `o`, `column`: `buyer`}]}],
         `columns`: [{`of`: `o`, `column`: `id`, `as`: `id`}, {`of`: `b`, `column`: `name`, `as`: `the buyer`}]}
        """;
    assertThat(east.failure("wide-tables/create", picks)).startsWith("403");
    anna.call("wide-tables/create", picks);
    shop.execute("REFRESH WIDE TABLE wide");
    assertThat(shop.rows("anna", "SELECT id, \"the buyer\" FROM wide")).containsExactly("1 | Ada");

    anna.call("wide-tables/start", "{`name`: `wide`}");
    assertThat(anna.call("wide-tables/list", "{}").at("/tables/0/state").asText())
        .isNotIn("", "stopped", "failed");
    anna.call("wide-tables/stop", "{`name`: `wide`}");
    assertThat(anna.call("wide-tables/list", "{}").at("/tables/0/state").asText())
        .isEqualTo("stopped");
  }
}
