package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * MIN, MAX and their {@code arg_} forms: keeps the first row whose last column is the least or the
 * greatest. The state is that row.
 */
final class MinMaxAccumulator implements Accumulator {
  private static final Factory LEAST = (inputs, cells) -> new MinMaxAccumulator(inputs, -1);
  private static final Factory GREATEST = (inputs, cells) -> new MinMaxAccumulator(inputs, 1);

  private final List<ValuePerGroup> columns;
  private final int direction;

  /** The dictionary of the latest ungrouped rows, and a bit for each of its codes that they had. */
  private @Nullable FlatVector dictionary;

  private long[] seenCodes = {};

  private MinMaxAccumulator(List<Type> types, int direction) {
    columns = types.stream().map(ValuePerGroup::new).toList();
    this.direction = direction;
  }

  static Aggregator least(AggregateCall call) {
    return of(call, LongFoldAccumulator.Operation.MIN, LEAST);
  }

  static Aggregator greatest(AggregateCall call) {
    return of(call, LongFoldAccumulator.Operation.MAX, GREATEST);
  }

  private static Aggregator of(
      AggregateCall call, LongFoldAccumulator.Operation quick, Factory general) {
    if (call.arguments().size() > 1) {
      return Aggregator.direct(AggregateState.of(general, call).withRepeats()).inOrderOf(call);
    }
    return call.type().layout() == Layout.LONG
        ? quick.of(call)
        : Aggregator.direct(AggregateState.of(general, call).withRepeats());
  }

  @Override
  public void grow(int groups) {
    columns.forEach(cells -> cells.grow(groups));
  }

  @Override
  public void add(int[] groups, Batch rows) {
    int last = columns.size() - 1;
    ValuePerGroup best = columns.get(last);
    FlatVector keys = Vectors.values(rows.column(last));
    int[] keyPositions = Vectors.positions(rows.column(last));
    FlatVector values = Vectors.values(rows.column(0));
    int[] valuePositions = Vectors.positions(rows.column(0));
    if (rows.column(last) instanceof DictionaryVector && keys instanceof BytesVector text) {
      text.prefetch(keyPositions, rows.size());
    }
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

  /** A code that has come before cannot be better than the best. */
  @Override
  public void addToFirst(int[] zeros, Batch rows) {
    if (!(rows.column(columns.size() - 1) instanceof DictionaryVector keys)) {
      add(zeros, rows);
      return;
    }
    if (keys.dictionary() != dictionary) {
      dictionary = keys.dictionary();
      seenCodes = Bitmaps.allocate(dictionary.size());
    }
    int[] codes = keys.codes();
    int[] unseen = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < unseen.length; row++) {
      int code = codes[row];
      unseen[count] = row;
      count += (int) (~seenCodes[code >>> 6] >>> code) & 1;
      Bitmaps.set(seenCodes, code);
    }
    add(zeros, rows.select(unseen, count));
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
    return columns.stream().mapToLong(ValuePerGroup::retainedBytes).sum() + 8L * seenCodes.length;
  }
}
