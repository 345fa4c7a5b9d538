package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.FlatBuffer;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The count, means and sums of squared deviations of two variables, {@code y} and {@code x}, which
 * are the same when there is one input. Updating deviations, not raw squares, keeps the precision.
 */
final class MomentsAccumulator implements Accumulator {
  private static final Factory FACTORY = (inputs, cells) -> new MomentsAccumulator();

  private static final int COUNT = 0;
  private static final int MEAN_Y = 1;
  private static final int MEAN_X = 2;
  private static final int YY = 3;
  private static final int XX = 4;
  private static final int XY = 5;
  private static final int WIDTH = 6;

  /** One group's moments. */
  record GroupMoments(double count, double meanY, double meanX, double yy, double xx, double xy) {
    @Nullable Double sampleCovariance() {
      return count < 2 ? null : xy / (count - 1);
    }

    double covariance() {
      return xy / count;
    }

    @Nullable Double sampleDeviation() {
      return count < 2 ? null : Math.sqrt(xx / (count - 1));
    }

    double deviation() {
      return Math.sqrt(xx / count);
    }

    double correlation() {
      return xy / (Math.sqrt(xx) * Math.sqrt(yy));
    }

    double slope() {
      return xy / xx;
    }

    @Nullable Double intercept() {
      return xx == 0 ? null : meanY - slope() * meanX;
    }

    @Nullable Double determination() {
      if (xx == 0) {
        return null;
      }
      return yy == 0 ? 1 : correlation() * correlation();
    }
  }

  /** Computes a statistic, such as a variance, from the moments of at least one row. */
  interface Statistic {
    @Nullable Double of(GroupMoments moments);
  }

  private final FlatBuffer firstInput = new FlatBuffer();
  private final FlatBuffer secondInput = new FlatBuffer();
  private double[] cells = {};

  static Function<AggregateCall, Aggregator> giving(Statistic statistic) {
    return call ->
        new Aggregator(
            AggregateState.of(FACTORY, call), (states, cancellation) -> finish(states, statistic));
  }

  @Override
  public void grow(int groups) {
    cells = Arrays.copyOf(cells, WIDTH * groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    double[] ys = firstInput.doubles(rows.column(0));
    double[] xs = rows.columns().size() == 1 ? ys : secondInput.doubles(rows.column(1));
    for (int row = 0; row < rows.size(); row++) {
      combine(WIDTH * groups[row], 1, ys[row], xs[row]);
    }
  }

  @Override
  public void merge(int[] groups, Batch states) {
    double[][] from = columns(states);
    for (int row = 0; row < states.size(); row++) {
      if (from[COUNT][row] > 0) {
        int at = WIDTH * groups[row];
        combine(at, from[COUNT][row], from[MEAN_Y][row], from[MEAN_X][row]);
        for (int sum = YY; sum < WIDTH; sum++) {
          cells[at + sum] += from[sum][row];
        }
      }
    }
  }

  @Override
  public Batch states(int from, int to) {
    List<Vector> columns = new ArrayList<>();
    for (int column = 0; column < WIDTH; column++) {
      double[] values = new double[to - from];
      for (int group = from; group < to; group++) {
        values[group - from] = cells[WIDTH * group + column];
      }
      columns.add(new DoubleVector(Type.DOUBLE, values, null, values.length));
    }
    return new Batch(columns, to - from);
  }

  @Override
  public long retainedBytes() {
    return 8L * cells.length;
  }

  /** Merges in {@code count} rows that all lie exactly at the given means. */
  private void combine(int at, double count, double meanY, double meanX) {
    double parts = (cells[at + COUNT] + count) / count;
    double dy = meanY - cells[at + MEAN_Y];
    double dx = meanX - cells[at + MEAN_X];
    cells[at + COUNT] += count;
    cells[at + MEAN_Y] += dy / parts;
    cells[at + MEAN_X] += dx / parts;
    cells[at + YY] += count * dy * (meanY - cells[at + MEAN_Y]);
    cells[at + XX] += count * dx * (meanX - cells[at + MEAN_X]);
    cells[at + XY] += count * dx * (meanY - cells[at + MEAN_Y]);
  }

  private static double[][] columns(Batch states) {
    return states.columns().stream().map(Vectors::doubles).toArray(double[][]::new);
  }

  private static FlatVector finish(Batch states, Statistic statistic) {
    double[][] from = columns(states);
    VectorBuilder results = new VectorBuilder(Type.DOUBLE, states.size());
    for (int row = 0; row < states.size(); row++) {
      GroupMoments moments =
          new GroupMoments(
              from[COUNT][row],
              from[MEAN_Y][row],
              from[MEAN_X][row],
              from[YY][row],
              from[XX][row],
              from[XY][row]);
      results.append(moments.count == 0 ? null : statistic.of(moments));
    }
    return results.build();
  }
}
