package io.cuboid.database.execution;

import io.cuboid.database.system.SystemTable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result that is small enough to be made whole, without the engine. */
public final class MaterializedRows implements Result.Rows {
  private final List<Column> columns;
  private final List<String> warnings;
  private final Batch batch;
  private boolean given;

  public MaterializedRows(
      List<Column> columns, Stream<SystemTable.Row> rows, long maxRows, List<String> warnings) {
    this.columns = columns;
    this.warnings = warnings;
    batch = SystemTable.batch(columns, (maxRows > 0 ? rows.limit(maxRows) : rows).toList());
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
