package io.cuboid.jdbc.wire;

import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a result.
 *
 * @param offset how many came before them
 * @param done whether none come after them
 */
public record Frame(long offset, boolean done, List<List<@Nullable Object>> rows) {
  /** One row of a batch, as a frame holds it. */
  public static List<@Nullable Object> row(Batch batch, int row) {
    List<@Nullable Object> cells = new ArrayList<>(batch.columns().size());
    for (Vector column : batch.columns()) {
      Object value = column.get(row);
      cells.add(value == null ? null : JsonValues.write(value, column.type()));
    }
    return cells;
  }

  /** The rows of a frame that has been read. */
  public Batch toBatch(List<Column> columns) {
    BatchBuilder batch = new BatchBuilder(columns.stream().map(Column::type).toList(), rows.size());
    for (List<@Nullable Object> row : rows) {
      for (int index = 0; index < columns.size(); index++) {
        VectorBuilder column = batch.column(index);
        column.append(
            row.get(index) instanceof String text ? JsonValues.read(text, column.type()) : null);
      }
      batch.endRow();
    }
    return batch.build();
  }
}
