package io.cuboid.planner.fact;

import static io.cuboid.planner.fact.TestFacts.AMOUNT;
import static io.cuboid.planner.fact.TestFacts.FUNCTIONS;
import static io.cuboid.planner.fact.TestFacts.aggregate;
import static io.cuboid.planner.fact.TestFacts.call;
import static io.cuboid.planner.fact.TestFacts.column;
import static io.cuboid.planner.fact.TestFacts.equal;
import static io.cuboid.planner.fact.TestFacts.snowflake;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class SymmetricAggregatesTest {
  private static final Expr AREA = column(5);
  private static final Expr PEOPLE = column(7);

  private static OptionalInt repeatedLink(AggregateCall call) {
    return SymmetricAggregates.onlyLink(snowflake(Plan.Join.Kind.LEFT), call);
  }

  @Test
  void aSumOfAJoinedTableAloneMayCountItsRowsTwice() {
    assertThat(repeatedLink(aggregate("sum", AREA))).hasValue(0);
    assertThat(repeatedLink(aggregate("avg", PEOPLE))).hasValue(1);
    assertThat(repeatedLink(aggregate("sum", FUNCTIONS.bindScalar("*", List.of(AREA, PEOPLE)))))
        .hasValue(0);
  }

  @Test
  void anAggregateThatReadsTheFactOrIgnoresDuplicatesCannot() {
    assertThat(repeatedLink(aggregate("sum", FUNCTIONS.bindScalar("*", List.of(AREA, AMOUNT)))))
        .isEmpty();
    assertThat(repeatedLink(aggregate("max", AREA))).isEmpty();
    assertThat(repeatedLink(aggregate("any_value", AREA))).isEmpty();
    assertThat(repeatedLink(aggregate("count").where(List.of(equal(AREA, PEOPLE))))).isEmpty();
  }

  @Test
  void perExemptsOnlyTheCallThatItFollows() {
    Expr measure =
        FUNCTIONS.bindScalar("/", List.of(SymmetricAggregates.per(column(0), 1), column(1)));
    assertThat(SymmetricAggregates.callsWithoutPer(measure)).containsExactly(1);
    assertThat(SymmetricAggregates.isPerLink(measure)).isTrue();
    assertThat(SymmetricAggregates.isPerLink(SymmetricAggregates.per(column(0), -1))).isFalse();
  }
}
