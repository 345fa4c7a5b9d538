package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Columns;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import java.util.List;

/** The first row whose last column is the least or the greatest. The state is that row. */
final class Extreme implements Accumulator {
  private static final Factory LEAST = inputs -> new Extreme(inputs, -1);
  private static final Factory GREATEST = inputs -> new Extreme(inputs, 1);

  private final List<Cells> columns;
  private final int direction;

  private Extreme(List<Type> types, int direction) {
    columns = types.stream().map(Cells::new).toList();
    this.direction = direction;
  }

  static Aggregator least(AggregateCall call) {
    return of(call, LongFold.Operation.MIN, LEAST);
  }

  static Aggregator greatest(AggregateCall call) {
    return of(call, LongFold.Operation.MAX, GREATEST);
  }

  private static Aggregator of(AggregateCall call, LongFold.Operation quick, Factory general) {
    if (call.arguments().size() > 1) {
      return Aggregator.direct(State.of(general, call).withRepeats()).inOrderOf(call);
    }
    return call.type().layout() == Layout.LONG
        ? quick.of(call)
        : Aggregator.direct(State.of(general, call).withRepeats());
  }

  @Override
  public void grow(int groups) {
    columns.forEach(cells -> cells.grow(groups));
  }

  @Override
  public void add(int[] groups, Batch rows) {
    int last = columns.size() - 1;
    Cells best = columns.get(last);
    FlatVector keys = Columns.values(rows.column(last));
    int[] keyPositions = Columns.positions(rows.column(last));
    FlatVector values = Columns.values(rows.column(0));
    int[] valuePositions = Columns.positions(rows.column(0));
    for (int row = 0; row < rows.size(); row++) {
      int group = groups[row];
      int at = keyPositions[row];
      if (!keys.isNull(at)
          && (best.isNull(group) || direction * best.compare(keys, at, group) > 0)) {
        best.set(group, keys, at);
        columns.get(0).set(group, values, valuePositions[row]);
      }
    }
  }

  @Override
  public void merge(int[] groups, Batch states) {
    add(groups, states);
  }

  @Override
  public Batch states(int from, int to) {
    return new Batch(
        columns.stream().<Vector>map(cells -> cells.vector(from, to)).toList(), to - from);
  }

  @Override
  public long retainedBytes() {
    return columns.stream().mapToLong(Cells::retainedBytes).sum();
  }
}
