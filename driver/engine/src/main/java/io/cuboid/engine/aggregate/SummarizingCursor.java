package io.cuboid.engine.aggregate;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.scan.Statistic;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The input of an aggregation without keys. Where the source knows a split's statistics, they
 * become a partial state, and the split gives no rows.
 *
 * @param wanted the statistics that are the columns of a partial state
 */
record SummarizingCursor(Cursor rows, List<Statistic> wanted, Consumer<Batch> states)
    implements Cursor {
  @Override
  public void start(int split) {
    rows.start(split);
    Statistic.Summary summary = rows.summarize(wanted);
    if (summary != null) {
      states.accept(summary.values());
    }
  }

  @Override
  public @Nullable Batch next() {
    return rows.next();
  }

  @Override
  public boolean prefersNeighbours() {
    return rows.prefersNeighbours();
  }

  @Override
  public void applyHint(ScanHint hint) {
    rows.applyHint(hint);
  }

  @Override
  public void close() {
    rows.close();
  }
}
