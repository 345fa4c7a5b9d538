package io.cuboid.jdbc.wire;

import io.cuboid.jdbc.session.StatementDescription;
import io.cuboid.jdbc.value.JdbcTypes;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.sql.ResultSetMetaData;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta.StatementType;

/** A statement's columns and parameters. */
public record StatementSignature(
    List<ColumnMetaData> columns,
    List<AvaticaParameter> parameters,
    Map<String, String> cursorFactory,
    StatementType statementType) {

  public static StatementSignature of(StatementDescription description) {
    return new StatementSignature(
        JdbcTypes.describe(description.columns()),
        description.parameters().stream().map(StatementSignature::parameter).toList(),
        Map.of("style", "LIST"),
        description.returnsRows() ? StatementType.SELECT : StatementType.IS_DML);
  }

  public StatementDescription toDescription() {
    return new StatementDescription(
        statementType == StatementType.SELECT,
        columns.stream().map(StatementSignature::column).toList(),
        parameters.stream().map(each -> type(each.typeName, each.precision, each.scale)).toList());
  }

  private static AvaticaParameter parameter(Type type) {
    return new AvaticaParameter(
        type.isNumeric(),
        JdbcTypes.precision(type),
        JdbcTypes.scale(type),
        JdbcTypes.id(type),
        type.kind().name(),
        JdbcTypes.javaClass(type).getName(),
        "?");
  }

  private static Column column(ColumnMetaData column) {
    return new Column(
        column.label,
        type(column.type.name, column.precision, column.scale),
        column.nullable != ResultSetMetaData.columnNoNulls);
  }

  private static Type type(String name, int precision, int scale) {
    Type.Kind kind = Type.Kind.valueOf(name);
    return kind == Type.Kind.DECIMAL ? Type.decimal(precision, scale) : Type.of(kind);
  }
}
