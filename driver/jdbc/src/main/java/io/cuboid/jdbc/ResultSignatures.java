package io.cuboid.jdbc;

import io.cuboid.jdbc.value.JdbcTypes;
import io.cuboid.spi.type.Column;
import java.sql.ResultSetMetaData;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;

/** A result's columns as Avatica holds them, and as JDBC shows them. */
final class ResultSignatures {
  private ResultSignatures() {}

  static Meta.Signature of(List<Column> columns) {
    return new Meta.Signature(
        JdbcTypes.describe(columns),
        "",
        List.of(),
        Map.of(),
        Meta.CursorFactory.LIST,
        Meta.StatementType.SELECT);
  }

  static ResultSetMetaData metaData(AvaticaStatement statement, Meta.Signature signature) {
    return CheckedProxy.of(
        ResultSetMetaData.class,
        new AvaticaResultSetMetaData(statement, null, signature),
        (method, arguments) -> {
          if (arguments.length == 1 && arguments[0] instanceof Integer index) {
            SqlExceptions.checkIndex("column", index, signature.columns.size());
          }
        });
  }
}
