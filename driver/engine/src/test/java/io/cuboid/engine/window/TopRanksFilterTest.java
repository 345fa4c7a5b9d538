package io.cuboid.engine.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.expression.ExpressionCompiler;
import io.cuboid.engine.memory.MemoryBudget;
import io.cuboid.engine.memory.SpillFile;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorMetrics;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.LongVector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopRanksFilterTest {
  private static final int BATCH_ROWS = 4;

  @TempDir Path temp;

  @Test
  void rowsThatAreBeatenLaterAreDroppedToo() {
    // Each row is its partition's best so far, so the buffer is compacted many times.
    assertThat(passing(1 << 20, false, 10, LongStream.range(0, 2000).map(row -> -row).toArray()))
        .containsExactlyElementsOf(LongStream.range(1980, 2000).mapToObj(row -> -row).toList());
  }

  @Test
  void tiesPassAndADenseRankCountsThemOnce() {
    long[] values = {5, 1, 9, 1, 7, 1, 5, 8};
    assertThat(passing(1 << 20, false, 1, values)).containsExactly(1L, 1L, 1L);
    assertThat(passing(1 << 20, true, 1, values)).containsExactly(5L, 1L, 1L, 1L, 5L);
  }

  @Test
  void withoutMemoryEveryRowPasses() {
    assertThat(passing(16, false, 1, LongStream.range(0, 100).toArray())).hasSize(100);
  }

  /** The values that pass a limit of 2, where rows are dealt to the partitions in turn. */
  private List<Long> passing(long memory, boolean dense, int partitions, long[] values) {
    MemoryBudget budget = new MemoryBudget(memory);
    List<Long> passed = new ArrayList<>();
    try (OperatorContext context =
        OperatorContext.within(
            new Cancellation(),
            new OperatorContext.QueryResources(
                new ExpressionCompiler(),
                Runnable::run,
                budget,
                new SpillFile.Directory(temp),
                1,
                BATCH_ROWS),
            new OperatorMetrics())) {
      TopRanksFilter filter =
          new TopRanksFilter(
              List.of(Type.BIGINT, Type.BIGINT),
              List.of(new SortColumn(0, false, false)),
              new SortColumn(1, false, false),
              new Plan.Window.RankLimit(2, dense),
              batch ->
                  Arrays.stream(Vectors.longs(batch.column(1)), 0, batch.size())
                      .forEach(passed::add),
              context);
      for (int from = 0; from < values.length; from += BATCH_ROWS) {
        filter.accept(
            Batches.of(
                new LongVector(
                    Type.BIGINT,
                    LongStream.range(from, from + BATCH_ROWS)
                        .map(row -> row % partitions)
                        .toArray(),
                    null,
                    BATCH_ROWS),
                new LongVector(
                    Type.BIGINT,
                    Arrays.copyOfRange(values, from, from + BATCH_ROWS),
                    null,
                    BATCH_ROWS)));
      }
      filter.finish();
      assertThat(budget.used()).isZero();
    }
    return passed;
  }
}
