package io.cuboid.engine;

import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rows of awkward values, delivered in awkward ways: empty splits, short batches, arrays that are
 * overwritten once the next batch is read, and dictionaries that repeat values and change between
 * splits.
 */
record RandomTable(List<Type> types, List<List<Object>> rows) {
  static final Type WIDE = Type.decimal(30, 2);
  static final List<Type> TYPES =
      List.of(Type.INTEGER, Type.BIGINT, Type.DOUBLE, WIDE, Type.VARCHAR);

  /** The first column numbers the rows; there is then one of each of {@link #TYPES}. */
  static RandomTable of(Random random, int mostRows) {
    int size = random.nextInt(8) == 0 ? random.nextInt(3) : random.nextInt(mostRows);
    List<List<Object>> rows = new ArrayList<>();
    for (long id = 0; id < size; id++) {
      rows.add(new ArrayList<>(List.of(id)));
    }
    for (Type type : TYPES) {
      int variety = 1 + random.nextInt(random.nextBoolean() ? 4 : mostRows);
      double nulls = List.of(0.0, 0.0, 0.2, 0.9).get(random.nextInt(4));
      rows.forEach(
          row ->
              row.add(random.nextDouble() < nulls ? null : value(type, random.nextInt(variety))));
    }
    return new RandomTable(Stream.concat(Stream.of(Type.BIGINT), TYPES.stream()).toList(), rows);
  }

  private static Object value(Type type, int pick) {
    long small = pick % 2 == 0 ? pick / 2 : -pick / 2 - 1;
    return switch (type.kind()) {
      case INTEGER -> small;
      case BIGINT ->
          pick % 3 == 0 ? small : small < 0 ? Long.MIN_VALUE + pick - 1 : Long.MAX_VALUE - pick + 2;
      case DOUBLE -> pick == 1 ? -0.0 : pick == 7 ? Double.NaN : small / 4.0;
      case DECIMAL ->
          new BigDecimal(
              BigInteger.valueOf(small).shiftLeft(pick % 3 * 40).add(BigInteger.valueOf(pick)), 2);
      default ->
          List.of("", "a", "a\0", "prefix-", "prefix-that-is-long-", "é", "😀", "ｚ").get(pick % 8)
              + "b".repeat(pick / 8);
    };
  }

  Plan fetch(FakeSource source, Random random) {
    int splits = rows.isEmpty() ? random.nextInt(2) : 1 + random.nextInt(5);
    int[] starts =
        IntStream.concat(
                IntStream.of(0, rows.size()),
                random.ints(Math.max(0, splits - 1), 0, rows.size() + 1))
            .sorted()
            .toArray();
    long seed = random.nextLong();
    double coded = List.of(0.0, 0.6, 1.0).get(random.nextInt(3));
    return source.fetch(
        types,
        splits,
        (split, context) ->
            new Delivery(
                starts[split],
                starts[split + 1],
                coded,
                new Random(seed + split),
                context.batchRows()));
  }

  private final class Delivery implements OperatorOutput.Reader {
    private final Random random;
    private final int end;
    private final int batchRows;
    private final List<FlatVector> dictionaries = new ArrayList<>();
    private final BatchBuilder reused = new BatchBuilder(types, 0);
    private final int[] reusedCodes;
    private int position;

    Delivery(int start, int end, double coded, Random random, int batchRows) {
      this.random = random;
      this.end = end;
      this.batchRows = batchRows;
      position = start;
      reusedCodes = new int[batchRows];
      for (int column = 0; column < types.size(); column++) {
        VectorBuilder backwards = new VectorBuilder(types.get(column), 0);
        for (int row = end - 1; row >= start; row--) {
          backwards.append(rows.get(row).get(column));
        }
        dictionaries.add(random.nextDouble() < coded ? backwards.build() : null);
      }
    }

    @Override
    public Batch next() {
      int size =
          Math.min(
              end - position, random.nextBoolean() ? batchRows : 1 + random.nextInt(batchRows));
      reused.clear();
      Arrays.fill(reusedCodes, -1);
      for (int row = 0; row < size; row++, position++) {
        reusedCodes[row] = end - 1 - position;
        for (int column = 0; column < types.size(); column++) {
          reused.column(column).append(rows.get(position).get(column));
        }
      }
      List<Vector> columns = new ArrayList<>();
      for (FlatVector dictionary : dictionaries) {
        columns.add(
            dictionary == null
                ? reused.column(columns.size()).build()
                : new DictionaryVector(reusedCodes, dictionary, size));
      }
      return size == 0 ? null : new Batch(columns, size);
    }
  }
}
