package io.cuboid.wide.follow;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.RowStream;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The dirty wide rows as a table: their joined columns, and the id of a row without a key. */
record DirtyRows(JoinState joins, List<Column> columns) implements SourceTable, Source, ScanHandle {
  @Override
  public Source source() {
    return this;
  }

  @Override
  public String qualifiedName() {
    return "the changed rows";
  }

  @Override
  public List<String> tableNames() {
    return List.of();
  }

  @Override
  public Optional<SourceTable> table(String name) {
    return Optional.empty();
  }

  /** It is only ever scanned whole. */
  @Override
  public PushdownResult offer(Plan plan) {
    return plan instanceof Plan.Scan
        ? new PushdownResult.Exact(this)
        : new PushdownResult.Declined("they are computed");
  }

  @Override
  public List<String> describe() {
    return List.of();
  }

  @Override
  public Splits open(ScanContext context) {
    return RowStream.asSplits(() -> new Reader(context));
  }

  private final class Reader implements RowStream {
    private final Iterator<byte[]> ids = joins.dirtyIds();
    private final BatchBuilder batch =
        new BatchBuilder(columns.stream().map(Column::type).toList(), 0);
    private final ScanContext context;

    Reader(ScanContext context) {
      this.context = context;
    }

    @Override
    public @Nullable Batch next() {
      context.cancellation().check();
      batch.clear();
      while (!batch.isFull(context.batchRows()) && ids.hasNext()) {
        byte[] id = ids.next();
        @Nullable Object[] joined = joins.join(id);
        if (joined != null) {
          for (int column = 0; column < joined.length; column++) {
            batch.column(column).append(joined[column]);
          }
          batch.column(joined.length).append(id[0] == ValueCodec.NO_VALUE ? id : null);
          batch.endRow();
        }
      }
      return batch.size() == 0 ? null : batch.build();
    }

    @Override
    public void close() {}
  }
}
