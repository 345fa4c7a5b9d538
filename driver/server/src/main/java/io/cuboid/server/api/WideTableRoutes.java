package io.cuboid.server.api;

import io.cuboid.database.session.SqlQuoting;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The routes that create wide tables from picked tables, links and columns, and monitor them. */
final class WideTableRoutes {
  private static final int ALARMS_SHOWN = 50;

  private WideTableRoutes() {}

  static Object list(ApiCall call) {
    return Map.of(
        "tables",
        call.records(
            "SELECT name, state, lag, last_error, last_error_at FROM system.wide_tables ORDER BY lower(name)"),
        "alarms",
        call.records(
            "SELECT raised_at, name, kind, message FROM system.alarms ORDER BY raised_at DESC LIMIT "
                + ALARMS_SHOWN));
  }

  static Object create(ApiCall call) {
    RequestBody body = call.body().allowing("name", "tables", "columns", "partitionBy");
    List<RequestBody> tables = body.list("tables");
    String partition = " PARTITION BY " + SqlQuoting.name(body.text("partitionBy"));
    String columns =
        body.list("columns").stream()
            .map(column -> column(column) + " AS " + SqlQuoting.name(column.text("as")))
            .collect(Collectors.joining(", "));
    String from =
        IntStream.range(0, tables.size())
            .mapToObj(at -> table(tables.get(at), at))
            .collect(Collectors.joining());
    return call.execute(
        "CREATE WIDE TABLE "
            + SqlQuoting.name(body.text("name"))
            + partition
            + " AS\n  SELECT "
            + columns
            + from);
  }

  static Object run(String verb, ApiCall call) {
    return call.execute(verb + " WIDE TABLE " + SqlQuoting.name(call.body().text("name")));
  }

  private static String table(RequestBody table, int position) {
    String named = SqlQuoting.table(table.text("table")) + " " + SqlQuoting.name(table.text("as"));
    return position == 0
        ? "\n  FROM " + named
        : "\n  LINK "
            + named
            + " ON "
            + table.list("on").stream()
                .map(
                    pair ->
                        SqlQuoting.name(table.text("as"))
                            + "."
                            + SqlQuoting.name(pair.text("own"))
                            + " = "
                            + column(pair))
                .collect(Collectors.joining(" AND "));
  }

  private static String column(RequestBody column) {
    return SqlQuoting.name(column.text("of")) + "." + SqlQuoting.name(column.text("column"));
  }
}
