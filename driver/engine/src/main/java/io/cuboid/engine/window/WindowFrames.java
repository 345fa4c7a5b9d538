package io.cuboid.engine.window;

import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.memory.SpoolCursor;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * The frame of each row of a page, as positions in the chunk. An empty one ends where it starts.
 */
record WindowFrames(long[] starts, long[] ends) {
  /** Finds one edge for each row of a chunk's pages, which come in order. */
  private interface EdgeFinder {
    long[] find(WindowPage page);
  }

  int size() {
    return starts.length;
  }

  boolean repeats(int row) {
    return row > 0 && starts[row] == starts[row - 1] && ends[row] == ends[row - 1];
  }

  /**
   * These frames without consecutive duplicates. Writes each row's new frame number to {@code
   * frameOfRow}.
   */
  WindowFrames distinct(int[] frameOfRow) {
    long[] distinctStarts = new long[size()];
    long[] distinctEnds = new long[size()];
    int count = 0;
    for (int row = 0; row < size(); row++) {
      if (!repeats(row)) {
        distinctStarts[count] = starts[row];
        distinctEnds[count++] = ends[row];
      }
      frameOfRow[row] = count - 1;
    }
    return new WindowFrames(
        Arrays.copyOf(distinctStarts, count), Arrays.copyOf(distinctEnds, count));
  }

  /**
   * How a call finds its frames in any chunk. Adds the columns that this needs to {@code columns}.
   */
  static Function<Spool, Function<WindowPage, WindowFrames>> finder(
      WindowCall call, List<SortKey> order, ProjectionBuilder columns) {
    Function<Spool, EdgeFinder> start = edge(call.start(), false, call.unit(), order, columns);
    Function<Spool, EdgeFinder> end = edge(call.end(), true, call.unit(), order, columns);
    return chunk -> {
      EdgeFinder startFinder = start.apply(chunk);
      EdgeFinder endFinder = end.apply(chunk);
      return page -> {
        long[] starts = startFinder.find(page);
        long[] found = endFinder.find(page);
        long[] ends = new long[starts.length];
        Arrays.setAll(ends, row -> Math.max(starts[row], found[row]));
        return new WindowFrames(starts, ends);
      };
    };
  }

  private static Function<Spool, EdgeFinder> edge(
      WindowCall.Edge edge,
      boolean isEnd,
      WindowCall.Unit unit,
      List<SortKey> order,
      ProjectionBuilder columns) {
    Expr value = edge.value();
    if (edge.unbounded()) {
      return chunk -> isEnd ? WindowPage::partitionEnds : WindowPage::partitionStarts;
    }
    if (unit == WindowCall.Unit.ROWS) {
      int distances = columns.add(value == null ? new Expr.Literal(0L, Type.BIGINT) : value);
      return chunk -> page -> byDistance(page, page.rows().column(distances), isEnd);
    }
    if (value == null) {
      return chunk -> isEnd ? WindowPage::peerEnds : WindowPage::peerStarts;
    }
    SortColumn key =
        SortColumn.of(List.of(order.get(0).map(by -> by.as(value.type()))), columns).get(0);
    int values = columns.add(value);
    return chunk -> new ValueSearch(new SpoolCursor(chunk), key, values, isEnd);
  }

  private static long[] byDistance(WindowPage page, Vector column, boolean isEnd) {
    long[] distances = Vectors.longs(column);
    long[] edges = new long[page.size()];
    for (int row = 0; row < edges.length; row++) {
      if (column.isNull(row)) {
        throw nullDistance();
      }
      long from = page.first() + row + (isEnd ? 1 : 0);
      long least = page.partitionStarts()[row] - from;
      long most = page.partitionEnds()[row] - from;
      edges[row] = from + Math.max(least, Math.min(most, distances[row]));
    }
    return edges;
  }

  private static CuboidException nullDistance() {
    return SqlState.NULL_NOT_ALLOWED.error(
        "The distance to the edge of a window frame cannot be NULL");
  }

  /** Finds where the order key reaches or passes a value, galloping from the last row's edge. */
  private static final class ValueSearch implements EdgeFinder {
    private final SpoolCursor keys;
    private final SortColumn key;
    private final int valueColumn;
    private final boolean isEnd;
    private long last;

    ValueSearch(SpoolCursor keys, SortColumn key, int valueColumn, boolean isEnd) {
      this.keys = keys;
      this.key = key;
      this.valueColumn = valueColumn;
      this.isEnd = isEnd;
    }

    @Override
    public long[] find(WindowPage page) {
      Vector values = page.rows().column(valueColumn);
      long[] edges = new long[page.size()];
      for (int row = 0; row < edges.length; row++) {
        if (values.isNull(row) && !page.rows().column(key.column()).isNull(row)) {
          throw nullDistance();
        }
        last = search(page.partitionStarts()[row], page.partitionEnds()[row], values, row);
        edges[row] = last;
      }
      return edges;
    }

    private long search(long start, long end, Vector values, int row) {
      long low = start;
      long high = end;
      long probe = Math.max(start, Math.min(end - 1, last));
      for (long step = 1; low < high; step = Math.min(2 * step, end)) {
        if (isBeforeEdge(probe, values, row)) {
          low = probe + 1;
          probe += step;
        } else {
          high = probe;
          probe -= step;
        }
        if (probe < low || probe >= high) {
          probe = (low + high) >>> 1;
        }
      }
      return low;
    }

    private boolean isBeforeEdge(long position, Vector values, int row) {
      int at = keys.seek(position);
      int order = key.compare(keys.page().column(key.column()), at, values, row);
      return isEnd ? order <= 0 : order < 0;
    }
  }
}
