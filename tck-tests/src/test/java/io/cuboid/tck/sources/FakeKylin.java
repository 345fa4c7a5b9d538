package io.cuboid.tck.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Speaks the REST API of Kylin 4 or 5 on loopback, and has DuckDB answer. It shares the habits of a
 * cube that would spoil the answers of a trusting client: plain rows come once for each cell,
 * distinct counts are estimates, a count without its measure takes in NULLs, and a query without a
 * LIMIT is given one. Each table is the fact of a cube of its name.
 */
final class FakeKylin implements AutoCloseable {
  static final String PROJECT = "sales";
  static final String PASSWORD = "analyst-secret";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String LOGIN =
      "Basic " + Base64.getEncoder().encodeToString(("analyst:" + PASSWORD).getBytes(UTF_8));
  private static final Pattern AGGREGATES = Pattern.compile("(COUNT|SUM|MIN|MAX)\\(| GROUP BY ");
  private static final Pattern FROM = Pattern.compile(" FROM \"(\\w+)\"\\.\"(\\w+)\"");
  private static final String FORCED_LIMIT = " LIMIT 100";

  /** The SQL of each query so far. */
  final List<String> queries = new CopyOnWriteArrayList<>();

  /**
   * The measures that no cube has, such as {@code SUM(AMOUNT)}. It has every other sum and count.
   */
  final List<String> lacking = new CopyOnWriteArrayList<>();

  /** A column that is no dimension, and is held by a TopN measure instead. */
  volatile String onlyInTopN = "";

  /** Changes the text of each reply to a query. */
  volatile UnaryOperator<String> spoil = UnaryOperator.identity();

  private final int version;
  private final Connection data = DriverManager.getConnection("jdbc:duckdb:");
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  FakeKylin(int version) throws IOException, SQLException {
    this.version = version;
    execute("CREATE SCHEMA \"DEFAULT\"", "SET schema = '\"DEFAULT\"'");
    server.createContext("/", this::serve);
    server.start();
  }

  /** What follows the name in {@code CREATE SOURCE}. */
  static String source(int port, String moreOptions) {
    return "TYPE kylin OPTIONS (url 'http://127.0.0.1:%d', project '%s', user 'analyst', password '%s'%s)"
        .formatted(port, PROJECT, PASSWORD, moreOptions);
  }

  int port() {
    return server.getAddress().getPort();
  }

  /** Makes tables, in DuckDB's SQL. */
  void execute(String... statements) throws SQLException {
    try (Statement statement = data.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  @Override
  public void close() throws SQLException {
    server.stop(0);
    data.close();
  }

  private void serve(HttpExchange exchange) throws IOException {
    String request = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    JsonNode body = JSON.readTree(exchange.getRequestBody());
    String accept = exchange.getRequestHeaders().getFirst("Accept");
    boolean lists =
        request.equals("GET /kylin/api/" + (version == 5 ? "query/" : "") + "tables_and_columns");
    boolean asks = request.equals("POST /kylin/api/query");
    Matcher described =
        Pattern.compile(
                version == 5
                    ? "GET /kylin/api/(models)/" + PROJECT + "/(\\w+)__(\\w+)/model_desc"
                    : "GET /kylin/api/(cube_desc|model)/(\\w+)__(\\w+)")
            .matcher(request);
    String project =
        asks ? "project=" + body.path("project").asText() : exchange.getRequestURI().getQuery();
    if (!LOGIN.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      refuse(exchange, 401, "Invalid username or password");
    } else if (!accept.contains(version == 5 ? "kylin-v4-public+json" : "application/json")) {
      refuse(exchange, 406, "Not acceptable");
    } else if (request.equals("POST /kylin/api/user/authentication")) {
      send(exchange, 200, wrap(JSON.createObjectNode()));
    } else if (described.matches()) {
      ObjectNode cube = description(described.group(2), described.group(3));
      send(
          exchange,
          200,
          wrap(
              switch (described.group(1)) {
                case "cube_desc" ->
                    JSON.createArrayNode().add(cube.retain("model_name", "rowkey", "measures"));
                case "model" -> cube.retain("fact_table");
                default -> cube.retain("fact_table", "dimensions", "measures");
              }));
    } else if (!lists && !asks) {
      refuse(exchange, 404, "Not found");
    } else if (!project.equals("project=" + PROJECT)) {
      refuse(exchange, 500, "Cannot find " + project);
    } else {
      send(
          exchange,
          200,
          lists ? wrap(tables()) : spoil.apply(wrap(answer(body.path("sql").asText()))));
    }
  }

  private JsonNode tables() throws IOException {
    Map<String, ObjectNode> tables = new LinkedHashMap<>();
    try (ResultSet columns = data.getMetaData().getColumns("memory", null, "%", "%")) {
      while (columns.next()) {
        ObjectNode owner =
            JSON.createObjectNode()
                .put("table_CAT", "defaultCatalog")
                .put("table_SCHEM", columns.getString("TABLE_SCHEM"))
                .put("table_NAME", columns.getString("TABLE_NAME"));
        tables
            .computeIfAbsent(
                owner.toString(), unused -> owner.deepCopy().put("table_TYPE", "TABLE"))
            .withArrayProperty("columns")
            .add(
                owner
                    .put("column_NAME", columns.getString("COLUMN_NAME"))
                    .put("data_TYPE", columns.getInt("DATA_TYPE"))
                    .put("type_NAME", columns.getString("TYPE_NAME"))
                    .put("column_SIZE", columns.getInt("COLUMN_SIZE"))
                    .put("decimal_DIGITS", columns.getInt("DECIMAL_DIGITS"))
                    .put("ordinal_POSITION", columns.getInt("ORDINAL_POSITION")));
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
    return JSON.createArrayNode().addAll(tables.values());
  }

  /** With the members of both versions' descriptions. */
  private ObjectNode description(String schema, String table) throws IOException {
    ObjectNode cube =
        JSON.createObjectNode()
            .put("model_name", schema + "__" + table)
            .put("fact_table", schema + "." + table);
    ArrayNode dimensions = cube.putArray("dimensions");
    cube.putObject("rowkey").set("rowkey_columns", dimensions);
    ArrayNode measures = cube.putArray("measures");
    for (JsonNode listed : tables().findParents("column_NAME")) {
      String column = listed.get("column_NAME").asText();
      if (listed.get("table_SCHEM").asText().equals(schema)
          && listed.get("table_NAME").asText().equals(table)) {
        if (column.equals(onlyInTopN)) {
          measures.add(measure("TOP_N", table + "." + column));
        } else {
          dimensions.addObject().put("column", table + "." + column);
        }
        Stream.of("SUM", "COUNT")
            .filter(function -> !lacking.contains(function + "(" + column + ")"))
            .forEach(function -> measures.add(measure(function, table + "." + column)));
      }
    }
    return cube;
  }

  private ObjectNode measure(String expression, String column) {
    ObjectNode measure = JSON.createObjectNode();
    ObjectNode function = measure.putObject("function").put("expression", expression);
    (version == 5 ? function.putArray("parameters").addObject() : function.putObject("parameter"))
        .put("type", "column")
        .put("value", column);
    return measure;
  }

  private JsonNode answer(String sent) {
    queries.add(sent);
    String sql =
        (AGGREGATES.matcher(sent).find() ? sent : sent.replaceFirst("SELECT", "SELECT DISTINCT"))
                .replace("COUNT(DISTINCT ", "1 + COUNT(DISTINCT ")
            + (sent.contains(" LIMIT ") ? "" : FORCED_LIMIT);
    for (String measure : lacking) {
      sql =
          measure.startsWith("COUNT")
              ? sql.replace(measure.replaceAll("\\((.*)\\)", "(\"$1\")"), "COUNT(*)")
              : sql;
    }
    ObjectNode reply =
        JSON.createObjectNode()
            .put("isException", false)
            .put("partial", false)
            .put("pushDown", false);
    String cube =
        FROM.matcher(sent)
            .results()
            .map(from -> from.group(1) + "__" + from.group(2))
            .findFirst()
            .orElse("");
    if (version == 5) {
      reply
          .put("vacant", false)
          .putArray("realizations")
          .addObject()
          .put("modelAlias", cube)
          .put("indexType", "Agg Index");
    } else {
      reply.put("cube", "CUBE[name=" + cube + "]");
    }
    try (PreparedStatement typed = data.prepareStatement(sql);
        Statement statement = data.createStatement();
        ResultSet texts =
            statement.executeQuery("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (" + sql + ")")) {
      ResultSetMetaData columns = typed.getMetaData();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        reply
            .withArrayProperty("columnMetas")
            .addObject()
            .put("label", columns.getColumnLabel(column))
            .put("name", columns.getColumnName(column))
            .put("columnType", columns.getColumnType(column))
            .put("columnTypeName", columns.getColumnTypeName(column));
      }
      ArrayNode results = reply.putArray("results");
      while (texts.next()) {
        ArrayNode row = results.addArray();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
          row.add(texts.getString(column));
        }
      }
    } catch (SQLException e) {
      reply.put("isException", true).put("exceptionMessage", e.getMessage());
    }
    return reply;
  }

  private String wrap(JsonNode content) {
    return (version == 5
            ? JSON.createObjectNode().put("code", "000").put("msg", "").set("data", content)
            : content)
        .toString();
  }

  private static void refuse(HttpExchange exchange, int status, String message) throws IOException {
    send(
        exchange,
        status,
        JSON.createObjectNode().put("code", "999").put("msg", message).toString());
  }

  private static void send(HttpExchange exchange, int status, String reply) throws IOException {
    byte[] bytes = reply.getBytes(UTF_8);
    // Spares each small reply the wait for a delayed acknowledgement.
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(status, bytes.length);
    try (OutputStream body = exchange.getResponseBody()) {
      body.write(bytes);
    }
  }
}
