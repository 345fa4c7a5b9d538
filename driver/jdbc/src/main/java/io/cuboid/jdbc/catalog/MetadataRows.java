package io.cuboid.jdbc.catalog;

import io.cuboid.database.execution.Result;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** A catalog listing as a result, so that it reads exactly as a query's rows do. */
public final class MetadataRows implements Result.Rows {
  private final List<Column> columns;
  private final List<String> warnings;
  private @Nullable Batch rows;

  /** Each row maps a column's name to its value, and leaves out NULLs. */
  MetadataRows(List<Column> columns, List<Map<String, Object>> listed, List<String> warnings) {
    this.columns = columns;
    this.warnings = warnings;
    BatchBuilder builder = new BatchBuilder(columns.stream().map(Column::type).toList(), 0);
    for (Map<String, Object> row : listed) {
      for (int index = 0; index < columns.size(); index++) {
        Object value = row.get(columns.get(index).name());
        builder.column(index).append(value instanceof Number n ? (Object) n.longValue() : value);
      }
      builder.endRow();
    }
    rows = builder.build();
  }

  /** A listing that is always empty, such as that of keys. */
  public static MetadataRows none(List<ColumnMetaData> columns) {
    return new MetadataRows(MetadataColumns.of(columns), List.of(), List.of());
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public @Nullable Batch next() {
    Batch next = rows;
    rows = null;
    return next;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public void close() {}
}
