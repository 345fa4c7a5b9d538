package io.cuboid.adapter.elasticsearch;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.remote.RowStream;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cuts the pages of a search into batches, and closes its point in time. */
final class SearchRowStream implements RowStream {
  private final PointInTime view;
  private final Function<PointInTime, RowPages> start;
  private final List<Expr.ColumnRef> outputs;
  private final ScanContext context;
  private @Nullable RowPages pages;
  private List<SearchRow> page = List.of();
  private int position;
  private long remaining;

  SearchRowStream(
      PointInTime view,
      Function<PointInTime, RowPages> start,
      List<Expr.ColumnRef> outputs,
      long limit,
      ScanContext context) {
    this.view = view;
    this.start = start;
    this.outputs = outputs;
    this.remaining = limit;
    this.context = context;
  }

  @Override
  public @Nullable Batch next() {
    context.cancellation().check();
    if (remaining == 0) {
      return null;
    }
    if (pages == null) {
      pages = start.apply(view);
    }
    while (position == page.size()) {
      List<SearchRow> next = pages.next();
      if (next == null) {
        return null;
      }
      page = next;
      position = 0;
    }
    int size = (int) Math.min(remaining, Math.min(context.batchRows(), page.size() - position));
    position += size;
    remaining -= size;
    return SearchRow.toBatch(page.subList(position - size, position), outputs);
  }

  @Override
  public void close() {
    view.close();
  }
}
