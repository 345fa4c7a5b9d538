package io.cuboid.tck.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.function.Executable;

/** Shorthands for tests that read rows as text. */
public final class Sql {
  private Sql() {}

  static long update(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeLargeUpdate(sql);
    }
  }

  /** As the sql command does, which alone may create a database's first user. */
  public static void inProcess(Path folder, String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:cuboid:" + folder);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  public static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  public static List<String> rows(ResultSet result) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          values.add(result.getString(column));
        }
        rows.add(String.join(" | ", values));
      }
      return rows;
    }
  }

  public static void assertFails(String state, String message, Executable action) {
    SQLException failure = assertThrows(SQLException.class, action);
    assertThat(failure.getMessage()).contains(message);
    assertThat(failure.getSQLState()).isEqualTo(state);
  }
}
