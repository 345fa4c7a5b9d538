package io.cuboid.engine.window;

import io.cuboid.engine.accumulator.Quantile;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.sort.RadixSorter;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.List;

/**
 * Quantiles and distinct counts over a moving frame. The chunk's values are sorted once, in memory,
 * and the frame is then kept up to date as rows enter and leave it.
 */
abstract class SlidingAggregate implements WindowFunction.Pass {
  private static final int BYTES_PER_ROW = RadixSorter.BYTES_PER_ROW + 2 * Integer.BYTES;

  private final WindowFunction.Input input;
  private final Type type;
  private int start;
  private int end;

  final FlatVector values;

  /** The rows by ascending value, with NULLs last. */
  final int[] order;

  private SlidingAggregate(WindowFunction.Input input, int column, Type type) {
    this.input = input;
    this.type = type;
    Spool chunk = input.chunk();
    MemoryReservation memory = input.context().reserve();
    VectorBuilder loaded = new VectorBuilder(chunk.types().get(column), 0);
    for (int page = 0; page < chunk.pageCount(); page++) {
      input.context().check();
      memory.require(
          2 * loaded.retainedBytes() + BYTES_PER_ROW * chunk.rows(),
          "one partition's values for a moving quantile or distinct count");
      loaded.appendAll(chunk.page(page).column(column));
    }
    values = loaded.build();
    order =
        RadixSorter.order(
            Batches.of(values),
            List.of(new SortColumn(0, false, false)),
            input.context().cancellation());
  }

  /** Notes that a row, whose value is not NULL, has entered the frame (1) or left it (-1). */
  abstract void change(int row, int by);

  abstract void appendResult(VectorBuilder results);

  @Override
  public final Vector compute(WindowPage page) {
    WindowFrames frames = input.frames().apply(page);
    VectorBuilder results = new VectorBuilder(type, page.size());
    for (int row = 0; row < page.size(); row++) {
      moveTo((int) frames.starts()[row], (int) frames.ends()[row]);
      appendResult(results);
    }
    return results.build();
  }

  private void moveTo(int newStart, int newEnd) {
    changeAll(start, Math.min(end, newStart), -1);
    changeAll(Math.max(start, newEnd), end, -1);
    changeAll(newStart, Math.min(newEnd, start), 1);
    changeAll(Math.max(newStart, end), newEnd, 1);
    start = newStart;
    end = newEnd;
  }

  private void changeAll(int from, int to, int by) {
    for (int row = from; row < to; row++) {
      input.context().check();
      if (!values.isNull(row)) {
        change(row, by);
      }
    }
  }

  /** Counts how often the frame holds each different value. */
  static final class DistinctCount extends SlidingAggregate {
    private final int[] valueOfRow;
    private final int[] occurrences;
    private int distinct;

    DistinctCount(WindowFunction.Input input, int column) {
      super(input, column, Type.BIGINT);
      valueOfRow = new int[order.length];
      int value = 0;
      for (int i = 1; i < order.length && !values.isNull(order[i]); i++) {
        value += Vectors.compare(values, order[i - 1], values, order[i]) == 0 ? 0 : 1;
        valueOfRow[order[i]] = value;
      }
      occurrences = new int[value + 1];
    }

    @Override
    void change(int row, int by) {
      int before = occurrences[valueOfRow[row]];
      occurrences[valueOfRow[row]] += by;
      distinct += Integer.signum(before + by) - Integer.signum(before);
    }

    @Override
    void appendResult(VectorBuilder results) {
      results.appendLong(distinct);
    }
  }

  /** Marks the frame's places in the sorted order in a Fenwick tree, which finds the n-th mark. */
  static final class MovingQuantile extends SlidingAggregate {
    private final Quantile quantile;
    private final int[] placeOfRow;
    private final int[] tree;
    private int count;

    MovingQuantile(WindowFunction.Input input, int column, Type type, Quantile quantile) {
      super(input, column, type);
      this.quantile = quantile;
      placeOfRow = new int[order.length];
      for (int place = 0; place < order.length; place++) {
        placeOfRow[order[place]] = place;
      }
      tree = new int[order.length + 1];
    }

    @Override
    void change(int row, int by) {
      count += by;
      for (int node = placeOfRow[row] + 1; node < tree.length; node += node & -node) {
        tree[node] += by;
      }
    }

    @Override
    void appendResult(VectorBuilder results) {
      quantile.append(count, (rank, into) -> into.appendRow(values, order[placeOf(rank)]), results);
    }

    private int placeOf(int rank) {
      int place = 0;
      int left = rank;
      for (int step = Integer.highestOneBit(order.length); step > 0; step >>>= 1) {
        if (place + step < tree.length && tree[place + step] <= left) {
          place += step;
          left -= tree[place];
        }
      }
      return place;
    }
  }
}
