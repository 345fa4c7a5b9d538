package io.cuboid.adapter.jdbc;

import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A column of a result, as the driver describes it.
 *
 * @param typeName in lower case
 * @param jdbcType one of {@link Types}
 */
record DeclaredColumn(
    String name, String typeName, int jdbcType, int precision, int scale, boolean signed) {

  /** Drivers report a number without limits as having no digits, or more than these. */
  private static final int MAX_DECLARED_DIGITS = 1000;

  static List<DeclaredColumn> of(Connection connection, String from) throws SQLException {
    try (Statement statement = JdbcStatements.create(connection);
        ResultSet rows = statement.executeQuery("SELECT * FROM " + from + " WHERE 1 = 0")) {
      ResultSetMetaData result = rows.getMetaData();
      List<DeclaredColumn> columns = new ArrayList<>();
      for (int at = 1; at <= result.getColumnCount(); at++) {
        String typeName = result.getColumnTypeName(at).toLowerCase(Locale.ROOT);
        boolean carriesTime =
            result.getColumnType(at) == Types.DATE
                && connection.getMetaData().getDatabaseProductName().contains("Oracle");
        columns.add(
            new DeclaredColumn(
                result.getColumnLabel(at),
                typeName,
                carriesTime ? Types.TIMESTAMP : result.getColumnType(at),
                result.getPrecision(at),
                result.getScale(at),
                !typeName.contains("unsigned")));
      }
      // A result that is closed before its end shows in Trino as a cancelled query.
      rows.next();
      return columns;
    }
  }

  Column as(Type type) {
    return new Column(name, type);
  }

  Type decimal(NumberScale numberScale) {
    if (precision <= 0
        || precision > MAX_DECLARED_DIGITS
        || scale < -Type.MAX_DIGITS
        || scale > Type.MAX_DIGITS) {
      return numberScale.unlimited();
    }
    int digits = Math.max(precision - Math.min(scale, 0), scale);
    return numberScale.declared(digits, Math.max(scale, 0));
  }
}
