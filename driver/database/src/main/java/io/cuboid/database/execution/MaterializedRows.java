package io.cuboid.database.execution;

import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result that is small enough to be made whole, without the engine. */
public final class MaterializedRows implements Result.Rows {
  private final List<Column> columns;
  private final List<String> warnings;
  private final Batch batch;
  private boolean given;

  /** One value for each column, as {@link io.cuboid.spi.type.Values} describes it. */
  public record Row(List<@Nullable Object> values) {
    public static Row of(@Nullable Object... values) {
      return new Row(Arrays.asList(values));
    }
  }

  public MaterializedRows(
      List<Column> columns, Stream<Row> rows, long maxRows, List<String> warnings) {
    this.columns = columns;
    this.warnings = warnings;
    batch = batch(columns, (maxRows > 0 ? rows.limit(maxRows) : rows).toList());
  }

  public static Batch batch(List<Column> columns, List<Row> rows) {
    BatchBuilder builder =
        new BatchBuilder(columns.stream().map(Column::type).toList(), rows.size());
    for (Row row : rows) {
      for (int field = 0; field < columns.size(); field++) {
        builder.column(field).append(row.values().get(field));
      }
      builder.endRow();
    }
    return builder.build();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public @Nullable Batch next() {
    boolean ended = given || batch.size() == 0;
    given = true;
    return ended ? null : batch;
  }

  @Override
  public void close() {}
}
