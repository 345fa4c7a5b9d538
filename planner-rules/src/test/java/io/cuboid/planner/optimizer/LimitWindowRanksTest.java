package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.assertKeeps;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.f;
import static io.cuboid.planner.optimizer.TestPlans.filter;
import static io.cuboid.planner.optimizer.TestPlans.project;
import static io.cuboid.spi.expr.Comparison.EQUAL;
import static io.cuboid.spi.expr.Comparison.GREATER;
import static io.cuboid.spi.expr.Comparison.LESS;
import static io.cuboid.spi.expr.Comparison.LESS_OR_EQUAL;
import static io.cuboid.spi.expr.FunctionMetadata.DENSE_RANK;
import static io.cuboid.spi.expr.FunctionMetadata.RANK;
import static io.cuboid.spi.expr.FunctionMetadata.ROW_NUMBER;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Plan.Window.RankLimit;
import io.cuboid.spi.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitWindowRanksTest {
  private final Rule rule = new LimitWindowRanks();

  @Test
  void anUpperBoundOnARankLimitsItsWindow() {
    assertThat(limit(filter(window(ROW_NUMBER), rank(3, LESS_OR_EQUAL, 2))))
        .isEqualTo(new RankLimit(2, false));
    assertThat(limit(filter(window(RANK), rank(3, EQUAL, 4)))).isEqualTo(new RankLimit(4, false));
    assertThat(
            limit(
                filter(
                    window(RANK),
                    new Expr.Compare(GREATER, new Expr.Literal(4L, Type.BIGINT), column(3)))))
        .isEqualTo(new RankLimit(3, false));
  }

  @Test
  void theTightestBoundCounts() {
    assertThat(
            limit(
                filter(
                    window(RANK, DENSE_RANK),
                    rank(3, LESS, 9),
                    rank(4, LESS, 3),
                    rank(3, LESS, 7))))
        .isEqualTo(new RankLimit(2, true));
  }

  @Test
  void itLooksThroughAProjection() {
    assertThat(limit(filter(project(window(RANK), column(3)), rank(0, EQUAL, 1))))
        .isEqualTo(new RankLimit(1, false));
    assertKeeps(rule, filter(project(window(RANK), f(column(3))), rank(0, EQUAL, 1)));
  }

  @Test
  void otherFiltersAndOtherCallsNeedEveryRow() {
    assertKeeps(rule, filter(window(RANK), rank(3, GREATER, 2)));
    assertKeeps(rule, filter(window(RANK), rank(2, LESS, 2)));
    assertKeeps(rule, filter(window(RANK, FunctionMetadata.COUNT), rank(3, LESS, 2)));
  }

  private RankLimit limit(Plan plan) {
    return ((Plan.Window)
            rule.apply(plan).walk().filter(Plan.Window.class::isInstance).findFirst().orElseThrow())
        .limit();
  }

  private static Expr rank(int column, Comparison comparison, long bound) {
    return new Expr.Compare(comparison, column(column), new Expr.Literal(bound, Type.BIGINT));
  }

  private static Plan window(FunctionMetadata... functions) {
    List<WindowCall> calls =
        Stream.of(functions)
            .map(
                function ->
                    new WindowCall(
                        new AggregateCall(function, List.of(), Type.BIGINT),
                        WindowCall.Unit.RANGE,
                        WindowCall.Edge.UNBOUNDED,
                        WindowCall.Edge.CURRENT_ROW,
                        false))
            .toList();
    return new Plan.Window(
        BIG,
        List.of(column(1)),
        List.of(new SortKey(column(2), false, false)),
        calls,
        Collections.nCopies(calls.size(), "r"));
  }
}
