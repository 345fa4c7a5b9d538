package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.spi.scan.Statistic;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Gives one list of statistics for each row group that a cursor is at. */
final class RowGroupSummarizer {
  private final List<Statistic> wanted;
  private final Map<Integer, ChunkStatistics> byOutput = new HashMap<>();

  RowGroupSummarizer(List<Statistic> wanted, IntFunction<ColumnReader> outputs) {
    this.wanted = wanted;
    for (Statistic statistic : wanted) {
      if (statistic.kind() != Statistic.Kind.ROWS) {
        byOutput
            .computeIfAbsent(
                statistic.column(), output -> new ChunkStatistics(outputs.apply(output)))
            .want(statistic.kind());
      }
    }
  }

  boolean gives(List<Statistic> statistics) {
    return wanted.equals(statistics);
  }

  /** Of a part of the rows only their number is known. Returns null if that is not enough. */
  Statistic.@Nullable Summary summarize(int selected, int rows) {
    for (ChunkStatistics column : byOutput.values()) {
      if (selected < rows || !column.isAtHand()) {
        return null;
      }
    }
    byOutput.values().forEach(column -> column.compute(rows));
    List<Vector> values = new ArrayList<>();
    for (Statistic statistic : wanted) {
      ChunkStatistics column = byOutput.get(statistic.column());
      values.add(
          column == null
              ? Vector.repeat(Type.BIGINT, (long) selected, 1)
              : column.get(statistic.kind()));
    }
    return new Statistic.Summary(selected, new Batch(values, 1));
  }
}
