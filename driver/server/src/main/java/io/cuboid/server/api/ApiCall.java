package io.cuboid.server.api;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.database.session.Session;
import io.cuboid.server.net.HttpPeer;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request, with a session of its own. */
record ApiCall(Session session, RequestBody body, HttpPeer client) {
  /** The arguments are the values of the query's parameters. */
  Result.Rows open(String sql, long maxRows, String... arguments) {
    return (Result.Rows)
        session.execute(
            sql,
            Stream.of(arguments).map(text -> new Expr.Literal(text, Type.VARCHAR)).toList(),
            ExpectedResult.EITHER,
            maxRows,
            new Cancellation());
  }

  /** The rows of a short result, each by the names of its columns. */
  List<Map<String, @Nullable String>> records(String sql, String... arguments) {
    try (Result.Rows rows = open(sql, 0, arguments)) {
      List<Map<String, @Nullable String>> records = new ArrayList<>();
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.size(); row++) {
          List<@Nullable String> cells = texts(batch, row, rows.columns());
          Map<String, @Nullable String> record = new LinkedHashMap<>();
          rows.columns().forEach(column -> record.put(column.name(), cells.get(record.size())));
          records.add(record);
        }
      }
      return records;
    }
  }

  /** The first column of a short result that has no NULL there. */
  List<String> column(String sql, String... arguments) {
    return records(sql, arguments).stream()
        .map(record -> Objects.requireNonNull(record.values().iterator().next()))
        .toList();
  }

  /** Runs a statement that gives no rows, and returns the reply to it. */
  Map<String, Object> execute(String sql) {
    return Map.of("warnings", session.execute(sql, 0, new Cancellation()).warnings());
  }

  /** Every value travels as text, since a JSON number loses digits in JavaScript. */
  static List<@Nullable String> texts(Batch batch, int row, List<Column> columns) {
    List<@Nullable String> cells = new ArrayList<>();
    for (int field = 0; field < columns.size(); field++) {
      Object value = batch.column(field).get(row);
      cells.add(value == null ? null : Values.toText(value, columns.get(field).type()));
    }
    return cells;
  }
}
