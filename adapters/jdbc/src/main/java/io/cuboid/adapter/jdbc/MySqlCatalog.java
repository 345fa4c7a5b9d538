package io.cuboid.adapter.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads information_schema, whose names may compare without case: hence the second check. */
final class MySqlCatalog {
  private static final String OF_TABLE = " WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ?";

  private MySqlCatalog() {}

  static List<String> tableNames(Connection connection) throws SQLException {
    return JdbcStatements.column(connection, "SHOW TABLES", 1);
  }

  static List<String> indexedColumns(Connection connection, String quoted) throws SQLException {
    String sql = "SHOW INDEX FROM " + quoted + " WHERE Seq_in_index = 1 AND Index_type = 'BTREE'";
    return JdbcStatements.column(connection, sql, 5).stream().filter(Objects::nonNull).toList();
  }

  static List<MySqlColumn> columns(Connection connection, String table) throws SQLException {
    String sql =
        "SELECT TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, NUMERIC_PRECISION, NUMERIC_SCALE,"
            + " CHARACTER_MAXIMUM_LENGTH, COLLATION_NAME, IS_NULLABLE"
            + " FROM information_schema.COLUMNS"
            + OF_TABLE
            + " ORDER BY ORDINAL_POSITION";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, table);
      ResultSet rows = statement.executeQuery();
      List<MySqlColumn> columns = new ArrayList<>();
      while (rows.next()) {
        if (rows.getString(1).equals(table)) {
          columns.add(
              new MySqlColumn(
                  rows.getString(2),
                  rows.getString(3).toLowerCase(Locale.ROOT),
                  rows.getString(4).contains("unsigned"),
                  rows.getInt(5),
                  rows.getInt(6),
                  rows.getLong(7),
                  Objects.requireNonNullElse(rows.getString(8), ""),
                  !rows.getString(9).equals("NO")));
        }
      }
      return columns;
    }
  }

  /** The expression of each generated column, by the column's name. */
  static Map<String, String> generationExpressions(Connection connection, String table)
      throws SQLException {
    String sql =
        "SELECT TABLE_NAME, COLUMN_NAME, GENERATION_EXPRESSION FROM information_schema.COLUMNS"
            + OF_TABLE
            + " AND GENERATION_EXPRESSION <> ''";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, table);
      ResultSet rows = statement.executeQuery();
      Map<String, String> expressions = new LinkedHashMap<>();
      while (rows.next()) {
        if (rows.getString(1).equals(table)) {
          expressions.put(rows.getString(2), rows.getString(3));
        }
      }
      return expressions;
    }
  }

  static OptionalLong estimatedRows(Connection connection, String table) throws SQLException {
    String sql = "SELECT TABLE_NAME, TABLE_ROWS FROM information_schema.TABLES" + OF_TABLE;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, table);
      ResultSet rows = statement.executeQuery();
      while (rows.next()) {
        if (rows.getString(1).equals(table) && rows.getString(2) != null) {
          return OptionalLong.of(rows.getLong(2));
        }
      }
      return OptionalLong.empty();
    }
  }

  static boolean isMariaDb(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductName().equals("MariaDB");
  }

  /**
   * The columns of each unique index, the primary key first. A part that is an expression is null.
   */
  static List<List<String>> uniqueKeys(Connection connection, String quoted) throws SQLException {
    try (Statement statement = JdbcStatements.create(connection)) {
      ResultSet parts =
          statement.executeQuery("SHOW INDEX FROM " + quoted + " WHERE Non_unique = 0");
      Map<String, List<String>> keys = new LinkedHashMap<>();
      while (parts.next()) {
        keys.computeIfAbsent(parts.getString("Key_name"), key -> new ArrayList<>())
            .add(parts.getString("Column_name"));
      }
      return List.copyOf(keys.values());
    }
  }

  /** The table's comment, or empty if there is no such table. */
  static Optional<String> comment(Connection connection, String table) throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT TABLE_COMMENT FROM information_schema.TABLES" + OF_TABLE)) {
      statement.setString(1, table);
      ResultSet rows = statement.executeQuery();
      return rows.next() ? Optional.of(rows.getString(1)) : Optional.empty();
    }
  }
}
