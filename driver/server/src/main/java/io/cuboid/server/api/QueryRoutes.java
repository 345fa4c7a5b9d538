package io.cuboid.server.api;

import io.cuboid.database.execution.QueryProgress;
import io.cuboid.database.execution.Result;
import io.cuboid.database.session.Metadata;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The routes that run {@code olap} requests and report their progress. */
final class QueryRoutes {
  static final String OLAP = "CALL olap(?, ?)";

  private static final int MAX_ROWS = 100_000;
  private static final int MAX_CHARACTERS = 16 << 20;
  private static final int CELL_CHARACTERS = 16;
  private static final int MAX_VALUES = 200;

  private record Heading(String name, String type) {}

  private record Answer(
      List<Heading> columns,
      List<List<@Nullable String>> rows,
      boolean truncated,
      String sql,
      long millis,
      List<String> rollups,
      List<String> warnings) {}

  /** Identifies a running query by its user and an id that the client chose. */
  private record Ticket(String user, String id) {}

  private final Map<Ticket, QueryProgress> running = new ConcurrentHashMap<>();

  Object olap(ApiCall call) {
    RequestBody body = call.body().allowing("table", "request", "maxRows", "id");
    String table = body.text("table");
    String request = body.document("request");
    int maxRows = body.has("maxRows") ? body.number("maxRows", 1, MAX_ROWS) : MAX_ROWS;
    Ticket ticket = new Ticket(call.session().user(), body.text("id", ""));
    QueryProgress progress = new QueryProgress(System::nanoTime);
    Queue<Plan> reads = new ConcurrentLinkedQueue<>();
    call.session()
        .setScanListener(
            (plan, splits) -> {
              reads.add(plan);
              return progress.watch(plan, splits);
            });
    running.put(ticket, progress);
    long start = System.nanoTime();
    try (Result.Rows result = call.open(OLAP, maxRows + 1L, table, request)) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      boolean whole = read(result, maxRows, rows);
      long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      Metadata metadata = call.session().metadata();
      List<String> rollups =
          reads.stream().flatMap(plan -> metadata.rollupsIn(plan).stream()).distinct().toList();
      String sql = call.column("CALL olap_sql(?, ?)", table, request).get(0);
      List<Heading> headings =
          result.columns().stream()
              .map(column -> new Heading(column.name(), column.type().toString()))
              .toList();
      return new Answer(headings, rows, !whole, sql, millis, rollups, result.warnings());
    } finally {
      running.remove(ticket, progress);
    }
  }

  /** Adds the rows that fit, and returns whether they were all. */
  private static boolean read(Result.Rows result, int maxRows, List<List<@Nullable String>> rows) {
    long characters = 0;
    for (Batch batch = result.next(); batch != null; batch = result.next()) {
      for (int row = 0; row < batch.size(); row++) {
        List<@Nullable String> cells = ApiCall.texts(batch, row, result.columns());
        for (String cell : cells) {
          characters += CELL_CHARACTERS + (cell == null ? 0 : cell.length());
        }
        if (rows.size() == maxRows || characters > MAX_CHARACTERS) {
          return false;
        }
        rows.add(cells);
      }
    }
    return true;
  }

  /** The rows read include those that a policy hides, so only an admin is told of them. */
  Object progress(ApiCall call) {
    QueryProgress progress = running.get(new Ticket(call.session().user(), call.body().text("id")));
    return progress == null
        ? Map.of("running", false)
        : Map.of(
            "running",
            true,
            "progress",
            call.session().metadata().isAdmin() ? progress.describe() : progress.elapsed());
  }

  static Object values(ApiCall call) {
    RequestBody body = call.body().allowing("table", "dimension", "request", "search");
    String search = body.text("search", "");
    String sql =
        """
        SELECT found FROM olap_values(?, ?, ?) AS listed (found)
        WHERE contains(lower(coalesce(CAST(found AS VARCHAR), '')), lower(?)) ORDER BY found
        """;
    try (Result.Rows result =
        call.open(
            sql,
            MAX_VALUES + 1L,
            body.text("table"),
            body.text("dimension"),
            body.has("request") ? body.document("request") : "{}",
            search)) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      boolean whole = read(result, MAX_VALUES, rows);
      return Map.of("values", rows.stream().flatMap(List::stream).toList(), "truncated", !whole);
    }
  }
}
