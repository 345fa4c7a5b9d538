package io.cuboid.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.engine.expression.ExpressionCompiler;
import io.cuboid.engine.memory.MemoryBudget;
import io.cuboid.engine.memory.SpillFile;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.expr.WindowCall.Edge;
import io.cuboid.spi.expr.WindowCall.Unit;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each operator against a naive model, in memory and spilling, with one thread and with several.
 */
class RandomOperatorsTest {
  private static final int SEEDS = Integer.getInteger("seeds", 40);

  private static final Expr ID = new Expr.ColumnRef(0, Type.BIGINT);
  private static final Expr INTEGER = new Expr.ColumnRef(1, Type.INTEGER);
  private static final Expr BIGINT = new Expr.ColumnRef(2, Type.BIGINT);
  private static final Expr DOUBLE = new Expr.ColumnRef(3, Type.DOUBLE);
  private static final Expr WIDE = new Expr.ColumnRef(4, RandomTable.WIDE);
  private static final Expr TEXT = new Expr.ColumnRef(5, Type.VARCHAR);
  private static final List<Expr> VALUES =
      List.of(INTEGER, BIGINT, DOUBLE, WIDE, TEXT, INTEGER.as(Type.BIGINT));

  private record Setting(long memory, int threads, int batchRows) {}

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting(1 << 30, 1, 2048),
          new Setting(1 << 30, 3, 3),
          new Setting(1024, 3, 3),
          new Setting(20_000, 2, 16));

  @TempDir Path temp;

  private final EngineFunctions functions = EngineFunctions.load();
  private final Model model = new Model(new ExpressionCompiler());
  private final FakeSource source = new FakeSource();
  private List<Setting> settings = SETTINGS;
  private Random random;
  private int seed;
  private long spilledBytes;

  @Test
  void aggregates() {
    forEachSeed(
        () -> {
          RandomTable table = RandomTable.of(random, 300);
          Plan.Aggregate plan = aggregate(table);
          List<Integer> all = IntStream.range(0, plan.keys().size()).boxed().toList();
          check(plan, model.aggregate(table.rows(), plan, all), false);
        });
  }

  /** With batches of one row, 64 groups are enough for the workers to share tables. */
  @Test
  void aggregatesOfManyGroups() {
    settings =
        List.of(new Setting(1 << 30, 3, 1), new Setting(1 << 30, 1, 2), new Setting(60_000, 2, 1));
    forEachSeed(
        SEEDS / 2,
        () -> {
          RandomTable table = RandomTable.of(random, 900);
          List<Expr> keys =
              List.of(
                  functions.bindScalar("%", List.of(ID, new Expr.Literal(150L, Type.BIGINT))),
                  pick(VALUES));
          List<AggregateCall> calls = some(0, 4, this::call);
          Plan.Aggregate plan =
              new Plan.Aggregate(table.fetch(source, random), keys, calls, names(2 + calls.size()));
          check(plan, model.aggregate(table.rows(), plan, List.of(0, 1)), false);
        });
  }

  @Test
  void groupingSets() {
    forEachSeed(
        () -> {
          RandomTable table = RandomTable.of(random, 100);
          Plan.Aggregate finest = aggregate(table);
          List<List<Integer>> sets =
              some(
                  1,
                  5,
                  () ->
                      IntStream.range(0, finest.keys().size())
                          .filter(key -> random.nextBoolean())
                          .boxed()
                          .toList());
          List<List<Object>> expected = new ArrayList<>();
          for (int set = 0; set < sets.size(); set++) {
            for (List<Object> row : model.aggregate(table.rows(), finest, sets.get(set))) {
              expected.add(Model.concat(row, List.of((long) set)));
            }
          }
          check(new Plan.GroupingSets(finest, sets), expected, false);
        });
  }

  @Test
  void joins() {
    // More seeds, since few joins have both a condition and a partition that is loaded in pieces.
    forEachSeed(
        3 * SEEDS,
        () -> {
          RandomTable left = RandomTable.of(random, 60);
          RandomTable right = RandomTable.of(random, 60);
          List<Plan.Join.Key> keys =
              some(
                  0,
                  2,
                  () -> {
                    Expr key = random.nextInt(6) == 0 ? ID : pick(VALUES);
                    return new Plan.Join.Key(key, key, random.nextInt(3) == 0);
                  });
          Expr residual =
              new Expr.Compare(
                  Comparison.LESS, INTEGER, INTEGER.renumber(index -> index + left.types().size()));
          Plan.Join plan =
              new Plan.Join(
                  pick(List.of(Plan.Join.Kind.values())),
                  left.fetch(source, random),
                  right.fetch(source, random),
                  keys,
                  random.nextBoolean() ? residual : Expr.Literal.TRUE,
                  random.nextBoolean());
          check(plan, model.join(left.rows(), right.rows(), plan), false);
        });
  }

  @Test
  void sortsAndTopN() {
    forEachSeed(
        () -> {
          RandomTable table = RandomTable.of(random, 500);
          List<SortKey> keys = totalOrder();
          Plan plan = new Plan.Sort(table.fetch(source, random), keys);
          checkWithLimit(plan, model.sort(table.rows(), keys));
        });
  }

  @Test
  void streamsKeepTheirOrder() {
    forEachSeed(
        () -> {
          List<RandomTable> tables = some(1, 3, () -> RandomTable.of(random, 100));
          Plan union =
              new Plan.UnionAll(tables.stream().map(table -> table.fetch(source, random)).toList());
          Expr condition = condition();
          checkWithLimit(
              new Plan.Filter(union, condition),
              tables.stream()
                  .flatMap(table -> table.rows().stream())
                  .filter(row -> model.holds(condition, row))
                  .toList());
        });
  }

  @Test
  void windows() {
    forEachSeed(
        () -> {
          RandomTable table = RandomTable.of(random, random.nextInt(6) == 0 ? 160 : 40);
          boolean total = random.nextInt(3) > 0;
          List<SortKey> order =
              total ? totalOrder() : some(0, 1, () -> sortKey(INTEGER.as(Type.BIGINT)));
          List<WindowCall> calls = some(1, 3, () -> total ? rowsCall() : rangeCall(order));
          Plan.Window plan =
              new Plan.Window(
                  table.fetch(source, random),
                  some(0, 2, () -> pick(VALUES)),
                  order,
                  calls,
                  names(calls.size()));
          check(plan, new WindowModel(model, plan).compute(table.rows()), false);
        });
  }

  @Test
  void runningAggregates() {
    forEachSeed(
        () -> {
          RandomTable table = RandomTable.of(random, 120);
          Expr distance = new Expr.Literal(random.nextInt(7) - 3L, Type.BIGINT);
          List<WindowCall> calls =
              some(
                  1,
                  3,
                  () ->
                      new WindowCall(
                          random.nextInt(3) == 0
                              ? bind(pick(List.of("first", "last")), TEXT)
                              : call(),
                          Unit.ROWS,
                          Edge.UNBOUNDED,
                          edge(distance),
                          false));
          Plan.Window plan =
              new Plan.Window(
                  table.fetch(source, random),
                  some(0, 1, () -> pick(VALUES)),
                  totalOrder(),
                  calls,
                  names(calls.size()));
          check(plan, new WindowModel(model, plan).compute(table.rows()), false);
        });
  }

  @Test
  void theFirstRanksOfEachPartition() {
    forEachSeed(
        2 * SEEDS,
        () -> {
          RandomTable table = RandomTable.of(random, 300);
          String function = pick(List.of("row_number", "rank", "dense_rank"));
          List<SortKey> order =
              function.equals("row_number")
                  ? totalOrder()
                  : some(0, 2, () -> sortKey(pick(VALUES)));
          long most = random.nextInt(1, 6);
          Plan.Window window =
              new Plan.Window(
                  table.fetch(source, random),
                  some(0, 2, () -> pick(VALUES)),
                  order,
                  List.of(
                      new WindowCall(
                          bind(function), Unit.RANGE, Edge.UNBOUNDED, Edge.CURRENT_ROW, false)),
                  names(1),
                  new Plan.Window.RankLimit(most, function.equals("dense_rank")));
          Expr first =
              new Expr.Compare(
                  Comparison.LESS_OR_EQUAL,
                  new Expr.ColumnRef(table.types().size(), Type.BIGINT),
                  new Expr.Literal(most, Type.BIGINT));
          check(
              new Plan.Filter(window, first),
              new WindowModel(model, window)
                  .compute(table.rows()).stream().filter(row -> model.holds(first, row)).toList(),
              false);
        });
  }

  private WindowCall rowsCall() {
    Expr n = new Expr.Literal(1L + random.nextInt(4), Type.BIGINT);
    AggregateCall call =
        switch (random.nextInt(9)) {
          case 0 -> random.nextBoolean() ? bind("row_number") : bind("ntile", n);
          case 1, 2 -> bind(pick(List.of("lag", "lead", "nth_value")), pick(VALUES), n);
          case 3 -> bind(pick(List.of("first_value", "last_value")), pick(VALUES));
          case 4 -> bind(pick(List.of("first", "last", "any_value", "string_agg")), TEXT);
          default -> call();
        };
    Supplier<Edge> edges = () -> edge(new Expr.Literal(random.nextInt(25) - 12L, Type.BIGINT));
    boolean ignoreNulls = functions.windowNames().contains(call.function()) && random.nextBoolean();
    return new WindowCall(call, Unit.ROWS, edges.get(), edges.get(), ignoreNulls);
  }

  private WindowCall rangeCall(List<SortKey> order) {
    AggregateCall call =
        random.nextInt(3) == 0
            ? bind(pick(List.of("rank", "dense_rank", "percent_rank", "cume_dist")))
            : call();
    Supplier<Edge> edges =
        () -> {
          Expr distance =
              random.nextInt(4) == 0
                  ? INTEGER.as(Type.BIGINT)
                  : new Expr.Literal(random.nextInt(9) - 4L, Type.BIGINT);
          return edge(
              order.isEmpty()
                  ? null
                  : functions.bindScalar("+", List.of(order.get(0).value(), distance)));
        };
    return new WindowCall(call, Unit.RANGE, edges.get(), edges.get(), false);
  }

  private Edge edge(Expr value) {
    return pick(
        List.of(Edge.UNBOUNDED, Edge.CURRENT_ROW, new Edge(false, value), new Edge(false, value)));
  }

  private Plan.Aggregate aggregate(RandomTable table) {
    List<Expr> keys = some(0, 4, () -> pick(VALUES));
    List<AggregateCall> calls = some(keys.isEmpty() ? 1 : 0, 4, this::call);
    return new Plan.Aggregate(
        table.fetch(source, random), keys, calls, names(keys.size() + calls.size()));
  }

  /** An aggregate whose result does not depend on the order in which rows arrive. */
  private AggregateCall call() {
    AggregateCall call =
        switch (random.nextInt(12)) {
          case 0 -> bind("count");
          case 1, 2 -> bind("count", pick(VALUES));
          case 3, 4 ->
              bind(pick(List.of("sum", "avg")), pick(List.of(INTEGER, BIGINT, DOUBLE, WIDE)));
          case 5 -> bind(pick(List.of("min", "max")), pick(VALUES));
          case 6 ->
              random.nextBoolean() ? bind("arg_max", pick(VALUES), ID) : bind("bit_xor", BIGINT);
          case 7 -> bind(pick(List.of("var_pop", "median")), pick(List.of(INTEGER, DOUBLE)));
          case 8 -> bind("quantile_disc", pick(VALUES), new Expr.Literal(0.25, Type.DOUBLE));
          case 9 -> bind("string_agg", TEXT);
          case 10 -> bind("java_sum", INTEGER);
          default -> bind(pick(List.of("first", "last", "any_value", "mode")), pick(VALUES));
        };
    boolean distinct = !call.arguments().isEmpty() && random.nextInt(3) == 0;
    List<SortKey> order = List.of();
    if (Set.of("string_agg", "first", "last", "any_value", "mode").contains(call.function())) {
      order = distinct ? List.of(sortKey(call.arguments().get(0))) : totalOrder();
    }
    Expr filter = random.nextInt(4) == 0 ? condition() : Expr.Literal.TRUE;
    return new AggregateCall(
        call.metadata(), call.arguments(), distinct, filter, order, call.type());
  }

  private AggregateCall bind(String function, Expr... arguments) {
    return functions.bindAggregate(function, List.of(arguments));
  }

  private Expr condition() {
    return new Expr.Compare(
        Comparison.GREATER, INTEGER, new Expr.Literal(random.nextInt(3) - 1L, Type.INTEGER));
  }

  private List<SortKey> totalOrder() {
    return Stream.concat(some(0, 3, () -> pick(VALUES)).stream(), Stream.of(ID))
        .map(this::sortKey)
        .toList();
  }

  private SortKey sortKey(Expr value) {
    return new SortKey(value, random.nextBoolean(), random.nextBoolean());
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private <T> List<T> some(int least, int most, Supplier<T> maker) {
    return Stream.generate(maker).limit(random.nextInt(least, most + 1)).toList();
  }

  private static List<String> names(int count) {
    return Collections.nCopies(count, "c");
  }

  private void forEachSeed(Runnable trial) {
    forEachSeed(SEEDS, trial);
  }

  private void forEachSeed(int seeds, Runnable trial) {
    for (seed = 0; seed < seeds; seed++) {
      random = new Random(new SplittableRandom(seed).nextLong());
      trial.run();
    }
  }

  private void checkWithLimit(Plan plan, List<List<Object>> expected) {
    check(plan, expected, true);
    long offset = random.nextBoolean() ? 0 : random.nextInt(20);
    long count = pick(List.of(0L, 1L, 7L, 60L, Plan.Limit.ALL));
    check(
        new Plan.Limit(plan, offset, count),
        expected.stream().skip(offset).limit(count).toList(),
        true);
  }

  private void check(Plan plan, List<List<Object>> expected, boolean ordered) {
    for (Setting setting : settings) {
      MemoryBudget budget = new MemoryBudget(setting.memory);
      List<List<Object>> actual = new ArrayList<>();
      try (Engine engine = new Engine(functions, budget, new SpillFile.Directory(temp));
          RunningQuery run =
              engine.run(
                  plan,
                  new ExecutionOptions(setting.threads, setting.batchRows, new Cancellation()))) {
        for (Batch batch = run.next(); batch != null; batch = run.next()) {
          assertThat(batch.size()).isBetween(1, setting.batchRows);
          assertThat(batch.columns().stream().map(Vector::type).toList().equals(plan.types()))
              .isTrue();
          for (int row = 0; row < batch.size(); row++) {
            int at = row;
            actual.add(batch.columns().stream().map(column -> column.get(at)).toList());
          }
        }
        assertThat(run.statistics(plan).rows()).isEqualTo(actual.size());
        spilledBytes += plan.walk().mapToLong(node -> run.statistics(node).spilledBytes()).sum();
      }
      assertThat(comparable(actual, ordered))
          .as("seed %d, %s", seed, setting)
          .isEqualTo(comparable(expected, ordered));
      assertThat(budget.used()).isZero();
      assertThat(source.open).hasValue(0);
    }
  }

  @AfterEach
  void theTinyBudgetsSpilled(TestInfo test) {
    assertThat(spilledBytes > 0).isEqualTo(!test.getDisplayName().startsWith("streams"));
  }

  private static List<String> comparable(List<List<Object>> rows, boolean ordered) {
    Stream<String> lines =
        rows.stream().map(row -> row.stream().map(RandomOperatorsTest::text).toList().toString());
    return (ordered ? lines : lines.sorted()).toList();
  }

  /** Rounds in binary, off the short fractions that the data is made of. */
  private static String text(Object value) {
    return String.valueOf(
        value instanceof Double number ? (Object) (float) (number + 0.123456789) : value);
  }
}
