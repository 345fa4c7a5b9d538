package io.cuboid.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.engine.memory.MemoryBudget;
import io.cuboid.engine.memory.SpillFile;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Aggregations that change their way of finding groups as they grow, against a plain map. */
class LargeAggregationTest {
  private static final int ROWS = 6000;
  private static final int SPLITS = 6;

  private record Setting(long memory, int threads, int batchRows) {}

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting(1 << 30, 1, 256),
          new Setting(1 << 30, 1, 4),
          new Setting(1 << 30, 4, 4),
          new Setting(1 << 30, 2, 100),
          new Setting(200_000, 1, 16),
          new Setting(30_000, 3, 16));

  @TempDir Path temp;

  private final EngineFunctions functions = EngineFunctions.load();
  private final FakeSource source = new FakeSource();
  private final Random random = new Random(1);

  @Test
  void integersThatOutgrowTheirRange() {
    check(Type.BIGINT, row -> row / 3L);
    check(Type.BIGINT, row -> -7L * row);
    check(Type.BIGINT, row -> row % 9 == 0 ? null : (Object) (long) random.nextInt(1 + row));
    check(Type.BIGINT, row -> row < 300 ? null : (Object) (row % 50L));
    check(Type.BIGINT, row -> (long) random.nextInt(60_000));
  }

  @Test
  void integersThatAreFarApartOrAtTheEndsOfALong() {
    check(Type.BIGINT, row -> row == 4000 ? 1L << 40 : row % 2500);
    check(Type.BIGINT, row -> Long.MAX_VALUE - random.nextInt(1 + row));
    check(Type.BIGINT, row -> Long.MIN_VALUE + random.nextInt(1 + row));
    check(Type.BIGINT, row -> Long.MAX_VALUE - 1000 + row / 3);
  }

  @Test
  void textsOfEveryLength() {
    check(Type.VARCHAR, row -> row % 5 == 0 ? null : text(random.nextInt(1500)));
    check(Type.VARCHAR, row -> text(row / 7));
  }

  @Test
  void twoKeys() {
    IntFunction<Object> few = row -> row % 7 == 0 ? null : (Object) (long) random.nextInt(4);
    check(List.of(Type.BIGINT, Type.BIGINT), List.of(few, row -> row / 10L));
    check(List.of(Type.VARCHAR, Type.BIGINT), List.of(row -> text(random.nextInt(700)), few));
  }

  /** Texts of one length differ in a single place. */
  private static String text(int number) {
    int length = number % 40;
    int at = Math.min(length, number / 40);
    return "x".repeat(at) + (at < length ? "é" : "") + "x".repeat(length - at);
  }

  private void check(Type type, IntFunction<Object> key) {
    check(List.of(type), List.of(key));
  }

  private void check(List<Type> types, List<IntFunction<Object>> keys) {
    List<List<Object>> rows = new ArrayList<>();
    Map<List<Object>, List<Long>> groups = new LinkedHashMap<>();
    for (int row = 0; row < ROWS; row++) {
      int at = row;
      rows.add(keys.stream().map(key -> key.apply(at)).toList());
      groups.computeIfAbsent(rows.get(row), unused -> new ArrayList<>()).add((long) row);
    }
    Expr id = new Expr.ColumnRef(types.size(), Type.INTEGER);
    for (Setting setting : SETTINGS) {
      // With one thread, a group sees its rows in order.
      for (String last : setting.threads == 1 ? List.of("max", "last") : List.of("max")) {
        List<AggregateCall> calls =
            Stream.of("count", "sum", last)
                .map(name -> functions.bindAggregate(name, List.of(id)))
                .toList();
        Plan plan =
            new Plan.Aggregate(
                fetch(types, rows),
                Expr.columnsOf(types),
                calls,
                Collections.nCopies(types.size() + calls.size(), "c"));
        List<List<Object>> expected = new ArrayList<>();
        groups.forEach((key, ids) -> expected.add(expectedRow(key, ids)));
        List<List<Object>> actual = run(plan, setting);
        assertThat(actual).as("%s", setting).hasSameSizeAs(expected);
        assertThat(Set.copyOf(actual).equals(Set.copyOf(expected))).as("%s", setting).isTrue();
      }
    }
  }

  private static List<Object> expectedRow(List<Object> key, List<Long> ids) {
    long sum = ids.stream().mapToLong(id -> id).sum();
    return Model.concat(key, List.of((long) ids.size(), sum, ids.get(ids.size() - 1)));
  }

  /** The keys and then the row's number. Most splits have dictionaries, which repeat values. */
  private Plan fetch(List<Type> types, List<List<Object>> rows) {
    int size = ROWS / SPLITS;
    return source.fetch(
        Stream.concat(types.stream(), Stream.of(Type.INTEGER)).toList(),
        SPLITS,
        (split, context) -> {
          List<Vector> columns = new ArrayList<>();
          for (int key = 0; key < types.size(); key++) {
            int at = key;
            List<Object> values = rows.stream().map(row -> row.get(at)).toList();
            columns.add(
                column(types.get(key), values.subList(split * size, (split + 1) * size), split));
          }
          long[] ids = LongStream.range((long) split * size, (split + 1L) * size).toArray();
          columns.add(new LongVector(Type.INTEGER, ids, null, size));
          return BatchReaders.ranges(0, size, context.batchRows(), new Batch(columns, size)::slice);
        });
  }

  private static Vector column(Type type, List<Object> values, int split) {
    VectorBuilder entries = new VectorBuilder(type, 0);
    if (split % 3 == 1) {
      values.forEach(entries::append);
      return entries.build();
    }
    List<Object> distinct = values.stream().distinct().toList();
    distinct.forEach(entries::append);
    distinct.forEach(entries::append);
    IntUnaryOperator code = row -> distinct.indexOf(values.get(row)) + row % 2 * distinct.size();
    int[] codes = IntStream.range(0, values.size()).map(code).toArray();
    return new DictionaryVector(codes, entries.build(), codes.length);
  }

  private List<List<Object>> run(Plan plan, Setting setting) {
    MemoryBudget budget = new MemoryBudget(setting.memory);
    List<List<Object>> rows = new ArrayList<>();
    ExecutionOptions options =
        new ExecutionOptions(setting.threads, setting.batchRows, new Cancellation());
    try (Engine engine = new Engine(functions, budget, new SpillFile.Directory(temp));
        RunningQuery run = engine.run(plan, options)) {
      for (Batch batch = run.next(); batch != null; batch = run.next()) {
        for (int row = 0; row < batch.size(); row++) {
          int at = row;
          rows.add(batch.columns().stream().map(column -> column.get(at)).toList());
        }
      }
    }
    assertThat(budget.used()).isZero();
    return rows;
  }
}
