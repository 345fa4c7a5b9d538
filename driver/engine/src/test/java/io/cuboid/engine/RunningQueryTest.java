package io.cuboid.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.engine.memory.MemoryBudget;
import io.cuboid.engine.memory.SpillFile;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** How runs start, share the engine and end. Each must leave nothing open and no memory held. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RunningQueryTest {
  private static final long ENDLESS = 1L << 50;
  private static final Expr NUMBER = new Expr.ColumnRef(0, Type.BIGINT);
  private static final EngineFunctions FUNCTIONS = EngineFunctions.load();

  @TempDir Path temp;

  private final FakeSource source = new FakeSource();
  private final LongAdder given = new LongAdder();
  private final MemoryBudget budget = new MemoryBudget(1 << 20);
  private final Queue<SeekableByteChannel> files = new ConcurrentLinkedQueue<>();
  private final Cancellation cancellation = new Cancellation();
  private final Engine engine = new Engine(FUNCTIONS, budget, this::createFile);
  private volatile boolean diskIsFull;

  @AfterEach
  void nothingIsLeft() {
    assertThat(source.open).hasValue(0);
    assertThat(budget.used()).isZero();
    assertThat(files).noneMatch(SeekableByteChannel::isOpen);
    assertThat(temp).isEmptyDirectory();
    engine.close();
  }

  @Test
  void aLimitStopsAnEndlessInput() {
    assertThat(count(new Plan.Limit(source.numbers(4, ENDLESS, given), 5, 10))).isEqualTo(10);
  }

  @Test
  void aLimitWakesASourceThatIsWaiting() {
    Plan input =
        source.fetch(
            List.of(Type.BIGINT),
            3,
            (split, context) ->
                split < 2 ? FakeSource.counting(0, 10, context, given) : waiting(context));
    assertThat(count(new Plan.Limit(input, 0, 3))).isEqualTo(3);
    assertThat(count(new Plan.Limit(input, 0, 13))).isEqualTo(13);
  }

  @Test
  void aLimitIgnoresAFailureInRowsThatItDoesNotNeed() {
    CompletableFuture<Void> failed = new CompletableFuture<>();
    Plan input =
        source.fetch(
            List.of(Type.BIGINT),
            3,
            (split, context) -> {
              if (split == 0) { // Workers start only after it.
                return FakeSource.counting(0, 1, context, given);
              }
              if (split == 2) {
                failed.complete(null);
                throw SqlState.BAD_DATA.error("bad row");
              }
              failed.join();
              return FakeSource.counting(0, 100_000, context, given);
            });
    assertThat(count(new Plan.Limit(input, 0, 100_001))).isEqualTo(100_001);
    assertFails(new Plan.Limit(input, 0, 100_002), SqlState.BAD_DATA, "bad row");
  }

  @Test
  void oneFailureStopsTheOtherWorkers() {
    Plan input =
        source.fetch(
            List.of(Type.BIGINT),
            3,
            (split, context) ->
                switch (split) {
                  case 0 -> FakeSource.counting(0, ENDLESS, context, given);
                  case 1 -> waiting(context);
                  default -> throw SqlState.BAD_DATA.error("bad row");
                });
    assertFails(input, SqlState.BAD_DATA, "bad row");
    blockingPlans(input).forEach(plan -> assertFails(plan, SqlState.BAD_DATA, "bad row"));
  }

  @Test
  void aWorkersFailureBetweenTwoReadsIsReportedAndNotTheStopThatItCauses() {
    CompletableFuture<Void> read = new CompletableFuture<>();
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    Plan input =
        source.fetch(
            List.of(Type.BIGINT),
            2,
            (split, context) -> {
              if (split == 0) {
                return FakeSource.counting(0, 1, context, given);
              }
              context.cancellation().whenCancelled(() -> stopped.complete(null));
              read.join();
              throw new OutOfMemoryError("Java heap space");
            });
    try (RunningQuery run = start(input, cancellation)) {
      run.next();
      read.complete(null);
      stopped.join();
      assertThatThrownBy(run::next).hasMessageContaining("The Java heap is full");
    }
  }

  @Test
  void aClientThatStopsReadingHoldsUpOnlyItself() {
    try (RunningQuery idle = start(source.numbers(4, ENDLESS, given), cancellation)) {
      assertThat(idle.next().column(0).get(0)).isEqualTo(0L);
      blockingPlans(source.numbers(4, 25_000, new LongAdder()))
          .forEach(plan -> assertThat(count(plan)).isEqualTo(100_000));
      assertThat(given.sum()).isLessThan(budget.limit() / Long.BYTES);
    }
  }

  @Test
  void cancellingEndsEveryOperatorWhileItSpills() {
    for (Plan plan : blockingPlans(source.numbers(4, ENDLESS, given))) {
      Cancellation own = new Cancellation();
      int before = files.size();
      CompletableFuture<Void> canceller =
          CompletableFuture.runAsync(
              () -> {
                while (files.size() == before) {
                  Thread.onSpinWait();
                }
                own.cancel("time is up");
              });
      assertThatThrownBy(start(plan, own)::next).hasMessage("time is up");
      canceller.join();
    }
  }

  @Test
  void closingFromAnotherThreadEndsARead() {
    CompletableFuture<Void> reading = new CompletableFuture<>();
    Plan input =
        source.fetch(
            List.of(Type.BIGINT),
            1,
            (split, context) -> {
              reading.complete(null);
              return waiting(context);
            });
    RunningQuery run = start(input, cancellation);
    CompletableFuture<Void> closer = reading.thenRunAsync(run::close);
    assertThatThrownBy(run::next).hasMessage("The query was closed");
    closer.join();
  }

  @Test
  void closingTheEngineEndsItsRuns() {
    RunningQuery run = start(sorted(source.numbers(4, 50_000, given)), cancellation);
    assertThat(run.next()).isNotNull();
    assertThat(files).anyMatch(SeekableByteChannel::isOpen);
    engine.close();
    assertThatThrownBy(run::next).hasMessage("The query was closed");
  }

  @Test
  void aFullDiskFailsOnlyTheQueriesThatNeedIt() {
    Plan input = source.numbers(4, 25_000, given);
    try (RunningQuery spilled = start(sorted(input), cancellation)) {
      long rows = spilled.next().size();
      diskIsFull = true;
      blockingPlans(input).forEach(plan -> assertFails(plan, SqlState.DISK_FULL, "No space left"));
      assertThat(count(input)).isEqualTo(100_000);
      assertThat(rows + count(spilled)).isEqualTo(100_000);
    }
  }

  @Test
  void whatCannotSpillIsRefused() {
    AggregateCall joined =
        FUNCTIONS.bindAggregate(
            "string_agg", List.of(new Expr.Literal("x".repeat(900), Type.VARCHAR)));
    Plan plan =
        new Plan.Aggregate(
            source.numbers(4, 8000, given), List.of(), List.of(joined), List.of("j"));
    assertFails(plan, SqlState.OUT_OF_MEMORY, "memory_limit");
  }

  @Test
  void anAggregateWrittenInJavaThatThrowsIsNamed() {
    Expr huge = new Expr.Literal(Long.MAX_VALUE, Type.BIGINT);
    AggregateCall sum = FUNCTIONS.bindAggregate("java_sum", List.of(huge));
    Plan plan =
        new Plan.Aggregate(source.numbers(2, 5, given), List.of(), List.of(sum), List.of("s"));
    assertFails(plan, SqlState.USER_FUNCTION_FAILED, "'java_sum' failed: java.lang.Arithmetic");
  }

  @Test
  void theParallelHintSetsTheWorkers() {
    for (int workers : new int[] {1, 7}) {
      source.cursors.set(0);
      Hints hints = new Hints(false, OptionalInt.of(workers), false, false);
      Plan input =
          source.fetch(
              List.of(Type.BIGINT),
              hints,
              20,
              (split, context) -> FakeSource.counting(0, 5, context, given));
      assertThat(count(sorted(new Plan.Filter(input, Expr.Literal.TRUE)))).isEqualTo(100);
      assertThat(source.cursors).hasValue(workers);
    }
  }

  @Test
  void aSharedQueryIsComputedOnceAndEachReaderGetsItInOrder() {
    Plan input = source.numbers(4, 50_000, given);
    Plan both =
        new Plan.UnionAll(
            List.of(shared(input), new Plan.Limit(shared(input), 0, 7), shared(input)));
    long rows = 0;
    try (RunningQuery run = start(both, cancellation)) {
      for (Batch batch = run.next(); batch != null; batch = run.next()) {
        assertThat(batch.column(0).get(0))
            .isEqualTo(rows < 200_007 ? rows % 200_000 : rows - 200_007);
        rows += batch.size();
      }
    }
    assertThat(rows).isEqualTo(400_007);
    assertThat(given.sum()).isEqualTo(200_000);
    assertThat(files).isNotEmpty();
  }

  @Test
  void mentionsWithDifferentInputsShareNothing() {
    Plan three = source.numbers(1, 3, given);
    Plan five = source.numbers(1, 5, given);
    assertThat(count(new Plan.UnionAll(List.of(shared(three), shared(five))))).isEqualTo(8);
  }

  @Test
  void aSharedQueryThatNoReaderOpensIsNotComputed() {
    Plan unread = new Plan.Limit(shared(source.numbers(4, ENDLESS, given)), 0, 0);
    assertThat(count(new Plan.UnionAll(List.of(unread, unread)))).isZero();
    assertThat(given.sum()).isZero();
  }

  @Test
  void aSharedQueryIsFreedAfterItsLastReader() {
    Plan shared = shared(source.numbers(4, 50_000, given));
    Plan counted =
        new Plan.Aggregate(shared, List.of(), List.of(AggregateCall.COUNT_ROWS), List.of("n"));
    try (RunningQuery run = start(new Plan.UnionAll(List.of(counted, counted)), cancellation)) {
      assertThat(run.next().column(0).get(0)).isEqualTo(200_000L);
      assertThat(files).isNotEmpty().noneMatch(SeekableByteChannel::isOpen);
    }
  }

  @Test
  void aSharedQueryEndsWithItsFailureItsCancellationOrItsReadersClosing() {
    Plan failing =
        source.fetch(
            List.of(Type.BIGINT),
            3,
            (split, context) -> {
              throw SqlState.BAD_DATA.error("bad row");
            });
    assertFails(twice(failing), SqlState.BAD_DATA, "bad row");
    try (RunningQuery unfinished = start(twice(source.numbers(4, 50_000, given)), cancellation)) {
      assertThat(unfinished.next()).isNotNull();
    }
    Plan silent =
        source.fetch(
            List.of(Type.BIGINT),
            3,
            (split, context) -> {
              cancellation.cancel("time is up");
              return waiting(context);
            });
    assertThatThrownBy(start(twice(silent), cancellation)::next).hasMessage("time is up");
  }

  private static Plan shared(Plan input) {
    return new Plan.Shared(1, "w", input);
  }

  private static Plan twice(Plan input) {
    return new Plan.UnionAll(List.of(shared(input), shared(input)));
  }

  /** Plans of each blocking operator that give as many rows as an input of distinct numbers. */
  private static List<Plan> blockingPlans(Plan input) {
    Plan.Aggregate groups = new Plan.Aggregate(input, List.of(NUMBER), List.of(), List.of("n"));
    WindowCall running =
        new WindowCall(
            FUNCTIONS.bindAggregate("sum", List.of(NUMBER)),
            WindowCall.Unit.ROWS,
            WindowCall.Edge.UNBOUNDED,
            WindowCall.Edge.CURRENT_ROW,
            false);
    return List.of(
        sorted(input),
        groups,
        new Plan.GroupingSets(groups, List.of(List.of(0))),
        new Plan.Join(
            Plan.Join.Kind.FULL,
            input,
            input,
            List.of(new Plan.Join.Key(NUMBER, NUMBER, false)),
            Expr.Literal.TRUE),
        new Plan.Window(input, List.of(), List.of(), List.of(running), List.of("s")));
  }

  private static Plan sorted(Plan input) {
    return new Plan.Sort(input, List.of(new SortKey(NUMBER, true, false)));
  }

  /** A source that blocks, as on a silent server, until it is cancelled. */
  private static OperatorOutput.Reader waiting(ScanContext context) {
    return () -> {
      CompletableFuture<Void> woken = new CompletableFuture<>();
      Cancellation.Registration waker =
          context.cancellation().whenCancelled(() -> woken.complete(null));
      woken.join();
      waker.close();
      context.cancellation().check();
      return null;
    };
  }

  private SeekableByteChannel createFile() throws IOException {
    SeekableByteChannel file = new SpillFile.Directory(temp).create();
    files.add(file);
    return (SeekableByteChannel)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SeekableByteChannel.class},
            (proxy, method, arguments) -> {
              if (diskIsFull && method.getName().equals("write")) {
                throw new IOException("No space left on device");
              }
              return method.invoke(file, arguments);
            });
  }

  private RunningQuery start(Plan plan, Cancellation stop) {
    return engine.run(plan, new ExecutionOptions(3, 1024, stop));
  }

  /** Reads to the end without closing, since the end itself must free everything. */
  private long count(Plan plan) {
    return count(start(plan, cancellation));
  }

  private static long count(RunningQuery run) {
    long rows = 0;
    for (Batch batch = run.next(); batch != null; batch = run.next()) {
      rows += batch.size();
    }
    return rows;
  }

  private void assertFails(Plan plan, SqlState state, String text) {
    assertThatThrownBy(() -> count(plan))
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(CuboidException.class, e -> assertThat(e.state()).isEqualTo(state));
  }
}
