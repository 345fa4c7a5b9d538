package io.cuboid.examples.benchmark.suite;

import static java.util.stream.Collectors.joining;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** TPC-DS, with the tables of the library io.trino.tpcds and the query texts of Apache Spark. */
public final class TpcDs implements Suite {
  private static final int QUERIES = 99;
  private static final Pattern LAST_ORDER_BY = Pattern.compile("(?is).*\\border\\s+by\\b(.*)");
  private static final Pattern END = Pattern.compile("(?i)(\\s+limit\\s+\\d+)?\\s*\\z");

  private final Path sparkTests;

  /** {@code sparkTests} is the tests jar of spark-sql, from which only text is read. */
  public TpcDs(Path sparkTests) {
    this.sparkTests = sparkTests;
  }

  @Override
  public List<Table> tables() {
    return generated().stream().map(TpcDs::table).toList();
  }

  @Override
  public void generate(double scale, Path folder) throws IOException {
    Session session = Session.getDefaultSession().withScale(scale);
    for (io.trino.tpcds.Table table : generated()) {
      if (table.isChild()) {
        continue;
      }
      // A sale comes with its return, if it has one.
      try (RowWriter out = new RowWriter(table(table), folder);
          RowWriter returns =
              table.hasChild() ? new RowWriter(table(table.getChild()), folder) : null) {
        for (List<List<String>> rows : Results.constructResults(table, session)) {
          write(rows.get(0), out);
          if (returns != null && rows.size() > 1) {
            write(rows.get(1), returns);
          }
        }
      }
    }
  }

  @Override
  public List<Query> queries(Connection loaded) throws IOException, SQLException {
    List<Query> queries = new ArrayList<>();
    try (FileSystem jar = FileSystems.newFileSystem(sparkTests)) {
      for (int number = 1; number <= QUERIES; number++) {
        for (String variant : List.of("", "a", "b")) {
          Path file = jar.getPath("tpcds", "q" + number + variant + ".sql");
          if (Files.exists(file)) {
            String sql = standard(Files.readString(file));
            queries.add(new Query("Q" + number + variant, breakTies(sql, columns(loaded, sql))));
          }
        }
      }
    }
    return queries;
  }

  /** Replaces Spark's own spellings and its name for one column, and quotes reserved names. */
  static String standard(String sql) {
    return sql.replace('`', '"')
        .replaceAll("(?i)interval (\\d+) days?", "INTERVAL '$1' DAY")
        .replaceAll("(?i)\\b(at|returns|year)\\b", "\"$1\"")
        .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk");
  }

  /** Ends the query's ORDER BY with every column, so that it has only one right answer. */
  static String breakTies(String sql, int columns) {
    Matcher last = LAST_ORDER_BY.matcher(sql);
    boolean sorted = last.matches() && count(last.group(1), '(') == count(last.group(1), ')');
    String all =
        IntStream.rangeClosed(1, columns).mapToObj(Integer::toString).collect(joining(", "));
    return END.matcher(sql).replaceFirst((sorted ? ", " : "\nORDER BY ") + all + "$1");
  }

  private static long count(String text, char wanted) {
    return text.chars().filter(character -> character == wanted).count();
  }

  private static int columns(Connection loaded, String sql) throws SQLException {
    try (PreparedStatement statement = loaded.prepareStatement(sql)) {
      return statement.getMetaData().getColumnCount();
    }
  }

  private static void write(List<String> cells, RowWriter out) throws IOException {
    for (String cell : cells) {
      out.add(cell);
    }
    out.endRow();
  }

  /** Leaves out the table that holds the time of generation. */
  private static List<io.trino.tpcds.Table> generated() {
    return io.trino.tpcds.Table.getBaseTables().stream()
        .filter(table -> table != io.trino.tpcds.Table.DBGEN_VERSION)
        .toList();
  }

  private static Table table(io.trino.tpcds.Table table) {
    return new Table(
        table.getName(),
        Arrays.stream(table.getColumns())
            .map(column -> column.getName() + " " + type(column.getType()))
            .collect(joining(", ")));
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER, DATE, TIME -> type.getBase().name();
      case CHAR, VARCHAR -> "VARCHAR";
      case DECIMAL ->
          "DECIMAL("
              + type.getPrecision().orElseThrow()
              + ","
              + type.getScale().orElseThrow()
              + ")";
    };
  }
}
