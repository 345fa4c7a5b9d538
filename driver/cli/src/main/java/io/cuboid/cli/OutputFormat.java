package io.cuboid.cli;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;

/** One way to print a result. */
interface OutputFormat {
  /** Writes the rows as they arrive, and returns how many there were. */
  long write(ResultSet result) throws SQLException, IOException;

  /** What the formats need to know of a column. */
  record ColumnHeader(String label, int type) {
    static List<ColumnHeader> of(ResultSet result) throws SQLException {
      ResultSetMetaData columns = result.getMetaData();
      List<ColumnHeader> headings = new ArrayList<>();
      for (int index = 1; index <= columns.getColumnCount(); index++) {
        headings.add(new ColumnHeader(columns.getColumnLabel(index), columns.getColumnType(index)));
      }
      return headings;
    }

    boolean isNumber() {
      return switch (type) {
        case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> true;
        case Types.DECIMAL, Types.REAL, Types.DOUBLE -> true;
        default -> false;
      };
    }
  }
}
