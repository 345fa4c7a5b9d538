package io.cuboid.adapter.kylin;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cuboid.http.HttpResponse;
import io.cuboid.http.RestClient;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.SourceDefinition;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Kylin's REST API. Version 5 has another path for the tables, and wraps each reply. */
final class KylinClient implements AutoCloseable {
  static final String QUERY = "/kylin/api/query";

  private static final String ACCEPT =
      "application/vnd.apache.kylin-v4-public+json, application/json";
  private static final List<String> TABLES =
      List.of(QUERY + "/tables_and_columns", "/kylin/api/tables_and_columns");
  private static final Pattern CUBE = Pattern.compile("CUBE\\[name=(.+)]");
  private static final String SUCCESS = "000";
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).build();

  private final SourceDefinition definition;
  private final RestClient client;

  record TableMeta(String schema, String name, List<ColumnMeta> columns) {}

  record ColumnMeta(String name, int jdbcType, int size, int scale) {}

  /**
   * The reply to a query.
   *
   * @param rows each a list of texts or nulls
   * @param cubes asks for the descriptions of those that answered
   */
  record Result(JsonNode rows, Supplier<List<KylinCube>> cubes) {}

  KylinClient(SourceDefinition definition) {
    this.definition = definition;
    client = new RestClient(definition, ACCEPT);
  }

  List<TableMeta> tables() {
    String project = "?project=" + URLEncoder.encode(project(), UTF_8);
    HttpResponse<byte[]> response = client.lookUp(TABLES.get(0) + project, Cancellation.current());
    // A second try at a wrong password would count towards locking the account.
    if (response.status() != HTTP_OK && response.status() != HTTP_UNAUTHORIZED) {
      HttpResponse<byte[]> older = client.lookUp(TABLES.get(1) + project, Cancellation.current());
      response = older.status() == HttpURLConnection.HTTP_NOT_FOUND ? response : older;
    }
    return list(content(response), "tables").valueStream().map(this::table).toList();
  }

  Result query(String sql, int columns, Cancellation cancellation) {
    ObjectNode request =
        JSON.createObjectNode()
            .put("sql", sql)
            .put("project", project())
            .put("acceptPartial", false);
    JsonNode reply = content(client.post(QUERY, request.toString(), cancellation));
    if (reply.path("isException").asBoolean()) {
      throw client.failure(
          "could not answer " + sql + ": " + reply.path("exceptionMessage").asText());
    }
    if (reply.path("partial").asBoolean() || reply.path("isPartial").asBoolean()) {
      throw client.failure("sent only part of the result");
    }
    if (reply.path("vacant").asBoolean() || reply.path("isVacant").asBoolean()) {
      throw SqlState.NOT_SUPPORTED.error(
          "Source '%s' has built no index that answers %s".formatted(definition.name(), sql));
    }
    JsonNode rows = list(reply.path("results"), "rows");
    if (rows.valueStream().anyMatch(row -> !row.isArray() || row.size() != columns)) {
      throw client.failure("sent a row that does not have " + columns + " values");
    }
    return new Result(rows, () -> cubesBehind(reply, cancellation));
  }

  /** None if the answer was computed from plain rows: another engine's, or a table index's. */
  private List<KylinCube> cubesBehind(JsonNode reply, Cancellation cancellation) {
    JsonNode realizations = reply.path("realizations");
    if (reply.path("pushDown").asBoolean()) {
      return List.of();
    } else if (realizations.isEmpty()) {
      return Stream.of(reply.path("cube").asText("").split(",", -1))
          .map(cube -> cube(cube, cancellation))
          .toList();
    }
    return realizations
        .valueStream()
        .filter(
            used ->
                !used.path(used.has("type") ? "type" : "indexType").asText().startsWith("Table"))
        .map(used -> model(used.path("modelAlias").asText(), cancellation))
        .toList();
  }

  private KylinCube cube(String reference, Cancellation cancellation) {
    Matcher name = CUBE.matcher(reference);
    if (!name.matches()) {
      throw SqlState.NOT_SUPPORTED.error(
          "Source '%s' answered from '%s', whose measures cannot be checked"
              .formatted(definition.name(), reference));
    }
    JsonNode cube = describe(cancellation, "cube_desc", name.group(1)).path(0);
    JsonNode model = describe(cancellation, "model", cube.path("model_name").asText());
    return KylinCube.of(
        name.group(1),
        factTable(model),
        cube.path("rowkey"),
        list(cube.path("measures"), "measures"));
  }

  private KylinCube model(String name, Cancellation cancellation) {
    JsonNode model = describe(cancellation, "models", project(), name, "model_desc");
    return KylinCube.of(
        name, factTable(model), model.path("dimensions"), list(model.path("measures"), "measures"));
  }

  private String factTable(JsonNode model) {
    if (!model.path("fact_table").isTextual()) {
      throw client.failure("described a model without its fact table");
    }
    return model.path("fact_table").asText();
  }

  private JsonNode describe(Cancellation cancellation, String... path) {
    String encoded =
        Stream.of(path)
            .map(part -> URLEncoder.encode(part, UTF_8))
            .collect(Collectors.joining("/"));
    return content(client.lookUp("/kylin/api/" + encoded, cancellation));
  }

  @Override
  public void close() {
    client.close();
  }

  private String project() {
    return definition.option("project").orElseThrow();
  }

  private TableMeta table(JsonNode table) {
    return new TableMeta(
        table.path("table_SCHEM").asText(),
        table.path("table_NAME").asText(),
        list(table.path("columns"), "columns").valueStream().map(KylinClient::column).toList());
  }

  private static ColumnMeta column(JsonNode column) {
    return new ColumnMeta(
        column.path("column_NAME").asText(),
        column.path("data_TYPE").asInt(),
        column.path("column_SIZE").asInt(),
        column.path("decimal_DIGITS").asInt());
  }

  private JsonNode content(HttpResponse<byte[]> response) {
    JsonNode reply;
    try {
      reply = JSON.readTree(response.body());
    } catch (IOException e) {
      reply = MissingNode.getInstance();
    }
    if (response.status() != HTTP_OK || !reply.path("code").asText(SUCCESS).equals(SUCCESS)) {
      throw client.rejection(response.status(), Stream.of(reply.path("msg").asText("")));
    }
    return reply.has("code") ? reply.path("data") : reply;
  }

  private JsonNode list(JsonNode node, String what) {
    if (!node.isArray()) {
      throw client.failure("sent a reply that is cut short or has no list of " + what);
    }
    return node;
  }
}
