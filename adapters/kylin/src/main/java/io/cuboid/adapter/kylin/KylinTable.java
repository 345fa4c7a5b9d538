package io.cuboid.adapter.kylin;

import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table of a project, with the columns that Kylin lists for it. */
record KylinTable(Source source, String qualifiedName, KylinClient.TableMeta meta)
    implements SourceTable {
  @Override
  public List<Column> columns() {
    return meta.columns().stream()
        .map(column -> new Column(column.name(), typeOf(column).orElse(Type.VARCHAR)))
        .toList();
  }

  /** Empty for a type that Cuboid lacks, such as an array. */
  static Optional<Type> typeOf(KylinClient.ColumnMeta column) {
    return Optional.ofNullable(
        switch (column.jdbcType()) {
          case Types.BIT, Types.BOOLEAN -> Type.BOOLEAN;
          case Types.TINYINT -> Type.TINYINT;
          case Types.SMALLINT -> Type.SMALLINT;
          case Types.INTEGER -> Type.INTEGER;
          case Types.BIGINT -> Type.BIGINT;
          case Types.DECIMAL, Types.NUMERIC -> decimal(column.size(), column.scale());
          case Types.REAL, Types.FLOAT, Types.DOUBLE -> Type.DOUBLE;
          case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR -> Type.VARCHAR;
          case Types.DATE -> Type.DATE;
          case Types.TIMESTAMP -> Type.TIMESTAMP;
          default -> null;
        });
  }

  private static @Nullable Type decimal(int precision, int scale) {
    boolean fits =
        precision >= 1 && precision <= Type.MAX_DIGITS && scale >= 0 && scale <= precision;
    return fits ? Type.decimal(precision, scale) : null;
  }
}
