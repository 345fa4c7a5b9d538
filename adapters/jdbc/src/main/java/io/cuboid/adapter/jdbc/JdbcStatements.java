package io.cuboid.adapter.jdbc;

import io.cuboid.spi.type.Names;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Sends SQL as it is written. */
final class JdbcStatements {
  private JdbcStatements() {}

  static Statement create(Connection connection) throws SQLException {
    Statement statement = connection.createStatement();
    ifSupported(() -> statement.setEscapeProcessing(false));
    return statement;
  }

  static void execute(Connection connection, List<String> statements) throws SQLException {
    try (Statement statement = create(connection)) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** One column, counted from 1, of a query's rows. */
  static List<String> column(Connection connection, String sql, int item) throws SQLException {
    try (Statement statement = create(connection);
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(item));
      }
      return values;
    }
  }

  /** The one value of a query. */
  static String value(Connection connection, String sql) throws SQLException {
    return column(connection, sql, 1).get(0);
  }

  /** A query's second column by its first, in lower case. */
  static Map<String, String> pairs(Connection connection, String sql) throws SQLException {
    try (Statement statement = create(connection);
        ResultSet rows = statement.executeQuery(sql)) {
      Map<String, String> pairs = new TreeMap<>();
      while (rows.next()) {
        pairs.put(Names.key(rows.getString(1)), Objects.requireNonNullElse(rows.getString(2), ""));
      }
      return pairs;
    }
  }

  /** A call that drivers may lack. */
  interface Setting {
    void apply() throws SQLException;
  }

  static void ifSupported(Setting setting) {
    try {
      setting.apply();
    } catch (SQLException e) {
      // Not all drivers say "unsupported" with the subclass meant for it.
    }
  }
}
