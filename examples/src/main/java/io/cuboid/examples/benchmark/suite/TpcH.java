package io.cuboid.examples.benchmark.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;

/** The tables and queries of TPC-H, as the library io.trino.tpch makes them. */
public final class TpcH implements Suite {
  private static final int QUERIES = 22;

  @Override
  public List<Table> tables() {
    return TpchTable.getTables().stream().map(TpcH::table).toList();
  }

  @Override
  public void generate(double scale, Path folder) throws IOException {
    for (TpchTable<?> table : TpchTable.getTables()) {
      try (RowWriter out = new RowWriter(table(table), folder)) {
        for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
          String cells = row.toLine();
          out.add(cells.substring(0, cells.length() - "|".length())).endRow();
        }
      }
    }
  }

  @Override
  public List<String> views() throws IOException {
    List<String> views = new ArrayList<>();
    for (int number = 1; number <= QUERIES; number++) {
      List<String> statements = statements(number);
      views.addAll(statements.subList(0, statements.size() - 1));
    }
    return views;
  }

  @Override
  public List<Query> queries(Connection loaded) throws IOException {
    List<Query> queries = new ArrayList<>();
    for (int number = 1; number <= QUERIES; number++) {
      List<String> statements = statements(number);
      queries.add(new Query("Q" + number, statements.get(statements.size() - 1)));
    }
    return queries;
  }

  private static List<String> statements(int number) throws IOException {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      String sql =
          new String(text.readAllBytes(), UTF_8)
              .replaceAll("(?m)^--.*", "")
              .replaceAll("decimal '([0-9.]+)'", "$1"); // Trino's own form of a literal.
      return List.of(sql.strip().split(";"));
    }
  }

  private static Table table(TpchTable<?> table) {
    return new Table(
        table.getTableName(),
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + type(column))
            .collect(joining(", ")));
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DOUBLE -> "DECIMAL(15,2)";
      case DATE -> "DATE";
      case VARCHAR -> "VARCHAR";
    };
  }
}
