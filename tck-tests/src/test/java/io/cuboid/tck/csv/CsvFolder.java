package io.cuboid.tck.csv;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.cuboid.tck.script.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A database in a fresh folder, for tests that put files there. */
abstract class CsvFolder {
  @TempDir Path folder;
  Connection connection;

  @BeforeEach
  void open() throws SQLException {
    connection = Mode.DEFAULT.open(folder);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  /** Writes {@code t.csv} from its lines, which {@code " / "} separates. */
  void writeLines(String lines) throws IOException {
    write("t.csv", lines.replace(" / ", "\n") + "\n");
  }

  /** Runs a statement, and returns its warnings once any rows have been read. */
  List<String> run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      boolean more = statement.execute(sql);
      while (more) {
        more = statement.getResultSet().next();
      }
      List<String> warnings = new ArrayList<>();
      for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
        warnings.add(each.getMessage());
      }
      return warnings;
    }
  }

  /** An answer's rows alone. */
  String rows(String sql) throws SQLException {
    return answer(sql).split(": ", 2)[1];
  }

  /** The query that reads {@code t.csv} under some options, if any. */
  static String read(String options) {
    return options.isEmpty()
        ? "SELECT * FROM t"
        : "SELECT * FROM read_csv('t.csv', " + options + ")";
  }

  /** An answer on one line: {@code a BIGINT, b VARCHAR: 1|x; 2|null}. */
  String answer(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      StringJoiner header = new StringJoiner(", ");
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        header.add(columns.getColumnLabel(column) + " " + columns.getColumnTypeName(column));
      }
      StringJoiner rows = new StringJoiner("; ");
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= columns.getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return header + ": " + rows;
    }
  }

  void assertFails(String sql, String state, String... words) {
    assertThatExceptionOfType(SQLException.class)
        .isThrownBy(() -> run(sql))
        .withMessageContainingAll(words)
        .matches(error -> error.getSQLState().startsWith(state), "has the SQLState " + state);
  }
}
