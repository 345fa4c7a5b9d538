package io.cuboid.adapter.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sizes that would take too long to load into a server. */
class GroupMergerTest {
  private static final int VALUES = 600_000;
  private static final List<Expr.ColumnRef> COLUMNS = SearchRow.allOf(List.of(Type.BIGINT));
  private static final FieldAggregate DISTINCT_COUNT =
      new FieldAggregate(
          new AggregateCall(
              FunctionMetadata.COUNT,
              List.copyOf(COLUMNS),
              true,
              Expr.Literal.TRUE,
              List.of(),
              Type.BIGINT),
          0,
          false);
  private static final CompiledExpr FIRST_COLUMN =
      new CompiledExpr() {
        @Override
        public Vector evaluate(Batch batch) {
          return batch.column(0);
        }

        @Override
        public int select(Batch batch, int[] rows) {
          throw new UnsupportedOperationException();
        }
      };

  private int passes;

  @Test
  void moreGroupsThanMemoryHoldsTakeSeveralPasses() {
    FieldAggregate count = new FieldAggregate(AggregateCall.COUNT_ROWS, -1, false);
    GroupMerger groups =
        new GroupMerger(
            "t", this::eachValueTwice, COLUMNS, List.of(FIRST_COLUMN), List.of(count), false);
    long[] counts = new long[VALUES];
    int rows = 0;
    for (List<SearchRow> page = groups.next(); page != null; page = groups.next()) {
      page.forEach(row -> counts[((Long) row.values()[0]).intValue()] = (Long) row.values()[1]);
      rows += page.size();
    }
    assertThat(rows).isEqualTo(VALUES);
    assertThat(Arrays.stream(counts).distinct()).containsExactly(2L);
    assertThat(passes).isEqualTo(2);
  }

  @Test
  void distinctValuesInOrderAreCountedWithoutLimit() {
    assertThat(distinctCount(true)).isEqualTo(VALUES);
  }

  @Test
  void tooManyDistinctValuesOutOfOrderAreRefused() {
    assertThatThrownBy(() -> distinctCount(false)).hasMessageContaining("no_pushdown");
  }

  private long distinctCount(boolean clustered) {
    GroupMerger groups =
        new GroupMerger(
            "t", this::eachValueTwice, COLUMNS, List.of(), List.of(DISTINCT_COUNT), clustered);
    List<SearchRow> page = groups.next();
    while (page.isEmpty()) {
      page = groups.next();
    }
    return (Long) page.get(0).values()[0];
  }

  /** In order, and in pages of an odd size, so that a value straddles two. */
  private RowPages eachValueTwice() {
    passes++;
    Iterator<SearchRow> rows =
        IntStream.range(0, 2 * VALUES)
            .mapToObj(at -> new SearchRow(new Object[] {at / 2L}))
            .iterator();
    return () -> {
      List<SearchRow> page = new ArrayList<>();
      while (rows.hasNext() && page.size() < 49_999) {
        page.add(rows.next());
      }
      return page.isEmpty() ? null : page;
    };
  }
}
